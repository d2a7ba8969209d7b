"""The benchmark's columns, shared by the generators of test data."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import pyarrow as pa

Row = dict[str, Any]

IMAGE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])
ANNOTATION_FIELDS = [
    ("id", pa.string()),
    ("app_name", pa.string()),
    ("app_slug", pa.string()),
    ("screen_index", pa.int64()),
    ("split", pa.string()),
    ("task_type", pa.string()),
    ("n_issues", pa.int64()),
    ("issue_labels", pa.list_(pa.string())),
    ("ground_truth_issues", pa.string()),
]
ANNOTATION_SCHEMA = pa.schema(ANNOTATION_FIELDS)
SCHEMA = pa.schema([*ANNOTATION_FIELDS, ("image_a", IMAGE), ("image_b", IMAGE)])


class Box(TypedDict):
    x: float
    y: float
    w: float
    h: float


class Issue(TypedDict):
    """A known issue, or a predicted one."""

    labels: list[str]
    box_a: Box | None
    box_b: Box | None
    note: NotRequired[str]
    confidence: NotRequired[float]


def density(issue_count: int) -> str:
    if issue_count >= 4:
        return "dense_issue"
    return ["no_diff", "single_issue", "multi_issue", "multi_issue"][issue_count]


def annotation_row(app_slug: str, screen_index: int, issues: Sequence[Issue]) -> Row:
    pair_id = f"{app_slug}__{screen_index}"
    stored = [
        {"issue_id": f"{pair_id}-{number}", **issue, "created_at": "2026-01-01T00:00:00Z"}
        for number, issue in enumerate(issues, 1)
    ]
    return {
        "id": pair_id,
        "app_name": f"{app_slug.replace('-', ' ').title()} Jan 2026",
        "app_slug": app_slug,
        "screen_index": screen_index,
        "split": density(len(issues)),
        "task_type": "visual_diff" if issues else "no_diff",
        "n_issues": len(issues),
        "issue_labels": sorted({label for issue in issues for label in issue["labels"]}),
        "ground_truth_issues": json.dumps(stored, ensure_ascii=False),
    }


def write_json_lines(path: Path, rows: Iterable[Mapping[str, object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
