"""The pronoun resolvers that Li (2012) describes or compares with."""
