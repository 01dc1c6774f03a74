"""The stages joined, and their results as documents, resolved text and streams."""
