"""Finding a model by its name or its folder."""

from pathlib import Path

from relatum._core.errors import ModelError

SHIPPED = Path(__file__).parent.parent / "models"
MANIFEST = "manifest.json"


def locate(source: str | Path) -> Path:
    names = sorted(manifest.parent.name for manifest in SHIPPED.glob(f"*/{MANIFEST}"))
    folder = SHIPPED / source if source in names else Path(source)
    if not (folder / MANIFEST).is_file():
        raise ModelError(
            f"no model at {str(source)!r}: give a folder with a {MANIFEST}, or a name ({', '.join(names)})"
        )
    return folder
