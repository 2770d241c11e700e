"""Where the bundled configs and the catalog are, in a checkout and in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def bundled(folder: str) -> dict[str, Path]:
    """The YAML files of a top-level folder, by name."""
    root = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
    return {path.stem: path for path in sorted((root / folder).glob("*.yaml"))}
