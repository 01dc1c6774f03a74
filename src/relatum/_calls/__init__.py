"""Scoring and training from Python. They import late, since every process that uses spaCy imports relatum."""
