"""relatum inside other systems."""
