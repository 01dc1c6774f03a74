"""Matching pairs of mentions with the predicates that a user describes."""
