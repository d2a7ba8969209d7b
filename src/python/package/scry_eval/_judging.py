"""The result of judging one completion."""

from typing import NamedTuple

from . import _json


class Judgement(NamedTuple):
    """How one completion did on its pair. `pandas.DataFrame` takes a list of these."""

    id: str
    """The pair's id, as it was given."""
    matched: int
    """How many known issues a prediction matched."""
    known: int
    """How many known issues the pair has. A control has none."""
    predicted: int
    """How many issues the completion lists."""
    reward: float
    """The pair's F1, where a match counts by the share of its tags that are right.

    It is 1 for an empty answer on a control, and 0 for a failure.
    """
    failure: str | None
    """Why the completion earns no reward, such as "no JSON" or "boxes in another convention"."""
    notices: tuple[str, ...]
    """The codes of the notices about its issues, such as "unusable_box" or "many_tags"."""


def as_json(completion: object) -> str:
    try:
        return _json.encode(completion).decode()
    except _json.UNWRITABLE:
        return "null"
