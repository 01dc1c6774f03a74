"""How the shipped model is built from public corpora. Start at `recipes.build`."""
