"""From words to sentences, syntax, mentions and the encoder's evidence about them."""
