"""Fitting MedLDA and its baselines. Nothing here needs PyTorch."""
