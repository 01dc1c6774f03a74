"""Labelled corpora, one format to a module."""
