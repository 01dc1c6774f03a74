"""One graph over many documents."""
