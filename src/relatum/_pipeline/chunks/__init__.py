"""Passages that stand alone. They are made from the record, so a saved one gives the same."""
