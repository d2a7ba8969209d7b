"""Writes Python values as JSON for the core, which alone decides what they mean."""

import json
from collections.abc import Mapping
from typing import Any


def _plain(value: Any) -> object:
    """What `json` can write in place of a value that it cannot."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if isinstance(value, bytes):
        # A table may hold screenshots beside the answers, and those are not text.
        try:
            return value.decode()
        except UnicodeDecodeError:
            return None
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    # The replies of providers' clients, and then NumPy's and PyTorch's values.
    for method in ("model_dump", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    return str(value)


_ENCODER = json.JSONEncoder(default=_plain, ensure_ascii=False, separators=(",", ":"))
UNWRITABLE = (TypeError, ValueError, RecursionError)


def encode(value: object) -> bytes:
    """Raises one of `UNWRITABLE` for a value that holds itself, or a key that is not text or a number."""
    return _ENCODER.encode(value).encode(errors="replace")
