"""Records are stored under digests of everything that they depend on, so a change can never reuse one."""

import hashlib
import json
from typing import Any

import numpy as np


def digest(*parts: Any) -> str:
    """A short digest of arrays and of whatever JSON can hold."""
    hashed = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            hashed.update(f"{part.shape}{part.dtype.str}".encode())
            hashed.update(np.ascontiguousarray(part).data)
        else:
            hashed.update(json.dumps(part, sort_keys=True, default=str).encode() + b"\0")
    return hashed.hexdigest()[:16]


def seed_from(*parts: Any) -> int:
    """A seed of 32 bits that depends on all of the parts."""
    return int(digest(*parts)[:8], 16)


def subset_key(attributes: Any) -> str:
    """The same for every order of the same attributes."""
    return hashlib.sha256(np.sort(attributes).astype("<i4").data).hexdigest()[:16]
