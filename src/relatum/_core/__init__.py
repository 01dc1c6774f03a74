"""What every other package builds on: results, labelled text, options and errors."""
