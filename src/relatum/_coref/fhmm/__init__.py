"""The factorial HMM pronoun resolvers of Li (2012), chapters 3 and 4."""
