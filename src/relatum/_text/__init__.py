"""From characters to words, and what each word says by itself."""
