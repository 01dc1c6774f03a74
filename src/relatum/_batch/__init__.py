"""Running a pipeline over many documents: units of work, shards and clusters."""
