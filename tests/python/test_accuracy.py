"""Holds the aligned diff to a floor for each kind of change, on the demo's screens with one change each.

It uses the wheel, whose code is optimized. The true boxes come from the DOM.
"""

import json
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

import pytest

import scry_eval

SEED = 1
CHANGES = Path(__file__).parents[2] / "scripts/demo/changes.mjs"
# For each kind: the pairs that the seed gives, and how many must be found with a right tag.
FLOORS = {
    "text colour": (6, 6),
    "text size": (6, 6),
    "text weight": (6, 6),
    "word": (6, 6),
    "letter": (6, 5),
    "icon": (6, 6),
    "icon size": (6, 6),
    "fill": (5, 5),
    "corners": (6, 6),
    "outline": (5, 5),
    "shift": (6, 6),
    "gone": (6, 6),
}
BREAKS = ["cropped", "slid", "zoomed", "lengthened"]
MOST_PASSED = 1
MOST_OTHER_FINDINGS = 4
MOST_CLEAN_FLAGGED = 1

Box = dict[str, float]
Row = dict[str, Any]


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory: pytest.TempPathFactory) -> list[Row]:
    folder = tmp_path_factory.mktemp("changes")
    subprocess.run(["node", CHANGES, folder, str(SEED)], check=True)
    rows = [json.loads(line) for line in (folder / "annotations.jsonl").read_text().splitlines()]
    for row in rows:
        [pair] = scry_eval.review(folder / row["image_a"], folder / row["image_b"]).to_dict()["pairs"]
        assert pair["failure"] is None, row["id"]
        row["findings"] = pair["issues"]
    return rows


def iou(one: Box | None, other: Box | None) -> float:
    if not one or not other:
        return 0
    shared = 1.0
    for start, length in ("xw", "yh"):
        end = min(one[start] + one[length], other[start] + other[length])
        shared *= max(0, end - max(one[start], other[start]))
    return shared / (one["w"] * one["h"] + other["w"] * other["h"] - shared)


def is_found(row: Row) -> bool:
    [known] = row["ground_truth_issues"]
    return any(
        set(finding["labels"]) & set(known["labels"])
        and max(iou(finding[side], known[side]) for side in ("box_a", "box_b")) >= 0.1
        for finding in row["findings"]
    )


@pytest.mark.parametrize("kind", FLOORS)
def test_each_kind_of_change_is_found(reviewed: list[Row], kind: str) -> None:
    pairs, floor = FLOORS[kind]
    rows = [row for row in reviewed if row["kind"] == kind]
    missed = [row["id"] for row in rows if not is_found(row)]
    assert len(rows) == pairs
    assert pairs - len(missed) >= floor, missed


def test_no_broken_screen_passes_and_hardly_a_changed_one(reviewed: list[Row]) -> None:
    changed = [row for row in reviewed if row["kind"] != "clean"]
    assert Counter(row["kind"] for row in changed).keys() == {*FLOORS, *BREAKS}
    passed = {row["id"]: row["kind"] for row in changed if not row["findings"]}
    assert not set(passed.values()) & set(BREAKS), passed
    assert len(passed) <= MOST_PASSED, passed


def test_little_else_is_reported(reviewed: list[Row]) -> None:
    others = {row["id"]: len(row["findings"]) - is_found(row) for row in reviewed if row["kind"] in FLOORS}
    assert sum(others.values()) <= MOST_OTHER_FINDINGS, +Counter(others)
    flagged = [row["id"] for row in reviewed if row["kind"] == "clean" and row["findings"]]
    assert len(flagged) <= MOST_CLEAN_FLAGGED, flagged
