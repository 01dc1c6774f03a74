"""Encoders, their subwords and windows, and the heads on top."""
