"""The installed versions of everything that rsreduce depends on, as a constraints file for pip."""

from importlib.metadata import requires, version

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from rsreduce.experiment.provenance import machine


def constraints_text() -> str:
    pins: dict[str, str] = {}
    waiting = ["rsreduce"]
    while waiting:
        for needed in map(Requirement, requires(waiting.pop()) or []):
            name = canonicalize_name(needed.name)
            if name not in pins and (not needed.marker or needed.marker.evaluate({"extra": ""})):
                pins[name] = version(name)
                waiting.append(name)
    header = f"# The versions that made these results, on {machine()}.\n# Use them with: pip install -c THIS-FILE .\n"
    return header + "".join(f"{name}=={pinned}\n" for name, pinned in sorted(pins.items()))
