"""Libraries that only some users install."""

from importlib.util import find_spec

from relatum._core.errors import RelatumError


def require(extra: str, purpose: str, *modules: str) -> None:
    """Raise an error that names the extra to install, unless all these top-level modules are there."""
    if missing := [module for module in modules if find_spec(module) is None]:
        # relatum is not on PyPI, where its name could fetch somebody else's package.
        raise RelatumError(
            f'{purpose} needs {" and ".join(missing)}: pip install ".[{extra}]" in your clone of relatum'
        )
