"""Scores for coreference, pronouns and relations."""
