"""Turns what a caller passes as a run into the command's arguments: paths, or the bytes of files."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from . import _json
from ._errors import Error

# A path, or a label and bytes; and the NAME of NAME=PATH.
Argument = tuple[str | tuple[str, bytes], str | None]

_ID_KEYS = ("id", "pair_id", "custom_id", "key")
_FORMS = "a path, bytes, an open file, records, a table, or a list or dict of those"


class RunReader:
    def __init__(self, is_pair: Callable[[str], bool], id_field: object) -> None:
        self._is_pair = is_pair
        self._id_keys = (*_ID_KEYS, str(id_field).split(".")[0]) if id_field else _ID_KEYS

    def arguments(self, run: Any, label: str, name: str | None, *, is_side: bool = False) -> list[Argument]:
        """`label` is for runs in memory that have no `name`. One side of a comparison is one series."""
        if isinstance(run, Mapping) and run and not self._holds_records(run):
            return [one for key, runs in run.items() for one in self.arguments(runs, str(key), str(key))]
        run = self._plain(run)
        if not isinstance(run, list) or not run or any(self._is_record(item) for item in run):
            return [(_content(run, name or label), name)]
        name = name or (label if is_side and len(run) > 1 else None)
        numbered = enumerate(map(self._plain, run), 1)
        return [(_content(one, f"{name or label} {number}"), name) for number, one in numbered]

    def _holds_records(self, run: Mapping[Any, Any]) -> bool:
        """Answers by pair, columns and a single record are told from runs by name."""
        return any(key in self._id_keys or self._is_pair(str(key)) for key in run)

    def _is_record(self, item: object) -> bool:
        if isinstance(item, list | tuple):
            # An id with its answer. In a list of records, the first item is a record.
            return len(item) == 2 and isinstance(item[0], str | int)
        if not isinstance(item, Mapping):
            return hasattr(item, "model_dump") or hasattr(item, "__dataclass_fields__")
        return not any(self._is_pair(str(key)) for key in item)

    def _plain(self, run: Any) -> Any:
        """Tables become lists of records. No table library is imported: their methods are enough."""
        if isinstance(run, str | bytes | bytearray | memoryview | os.PathLike | Mapping):
            return run
        if hasattr(run, "read"):
            content = run.read()
            return content.encode(errors="replace") if isinstance(content, str) else content
        if hasattr(run, "iloc"):
            return self._pandas_records(run)
        if hasattr(run, "features") and hasattr(run, "remove_columns"):
            # Reading a row of `datasets` would decode its screenshots.
            images = [name for name, kind in (run.features or {}).items() if type(kind).__name__ == "Image"]
            return list(run.remove_columns(images).with_format(None))
        for method in ("to_pylist", "to_dicts"):
            if hasattr(run, method):
                return getattr(run, method)()
        if isinstance(run, Iterable):
            return list(run)
        raise Error(f"a run must be {_FORMS}, but found {type(run).__name__}")

    def _pandas_records(self, table: Any) -> list[Any]:
        # An index of whole numbers with no name only counts the rows.
        has_ids = any(table.index.names) or table.index.dtype.kind not in "iu"
        if table.ndim == 1:
            if not has_ids:
                return list(table)
            table = table.to_frame("response")
        records: list[dict[Any, Any]] = table.to_dict("records")
        if not has_ids:
            return records
        names = [name or "id" for name in table.index.names]
        keys = (key if isinstance(key, tuple) else (key,) for key in table.index)
        return [dict(zip(names, key, strict=False)) | row for key, row in zip(keys, records, strict=True)]


def _with_text_id(record: Any) -> Any:
    return [str(record[0]), record[1]] if isinstance(record, list | tuple) and len(record) == 2 else record


def _content(run: Any, label: str) -> str | tuple[str, bytes]:
    if isinstance(run, str | os.PathLike):
        path = os.fsdecode(run)
        if "\n" in path or path.startswith('{"'):
            raise Error("text is taken as a path. Pass a file's content as bytes, or parse it into records")
        return path
    if isinstance(run, bytes | bytearray | memoryview):
        return label, bytes(run)
    try:
        records = run if isinstance(run, list) else [run]
        return label, b"\n".join(_json.encode(_with_text_id(record)) for record in records)
    except _json.UNWRITABLE as error:
        raise Error(f"{label}: the records cannot be written as JSON ({error})") from error
