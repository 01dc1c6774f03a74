"""Files: users' texts, labelled corpora and results."""
