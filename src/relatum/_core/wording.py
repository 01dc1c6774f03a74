"""How a fact is worded wherever people see it."""

import re

from relatum._core.document import Status


def fact_label(predicate: str, status: Status) -> str:
    """The status comes first, so that a label cut short still does not pass for a true one."""
    return predicate if status == "asserted" else f"{status}: {predicate}"


def fact_identifier(predicate: str, status: Status) -> str:
    """The same where only letters, digits and underscores will do: `denied_acquired`."""
    return re.sub(r"\W", "_", predicate if status == "asserted" else f"{status}_{predicate}") or "_"
