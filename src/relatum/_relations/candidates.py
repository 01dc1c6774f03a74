ARGUMENT_TYPES = frozenset({"person", "organization", "place", "object"})
