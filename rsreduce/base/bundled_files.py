"""Where the bundled configs, catalog and published numbers are, in a checkout and in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def bundled_folder(folder: str) -> Path:
    """A top-level folder of the checkout, which a wheel has inside the package."""
    return (_PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent) / folder


def bundled(folder: str) -> dict[str, Path]:
    """The YAML files of a top-level folder, by name."""
    return {path.stem: path for path in sorted(bundled_folder(folder).glob("*.yaml"))}
