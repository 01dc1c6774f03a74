"""Relations between mentions that share a sentence."""
