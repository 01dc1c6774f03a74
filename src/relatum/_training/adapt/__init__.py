"""`relatum train`: adapting a model to a user's corpus. Only `fine_tune` and `pretrained` need PyTorch."""
