"""The HTTP server. Worker processes read the texts, so that it can always answer and can stop a reading."""
