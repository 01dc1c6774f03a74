"""Fitting the models. Nothing that runs at inference imports this package."""
