"""Scoring a model or a file against a corpus."""
