"""Write a seeded synthetic dataset with the benchmark's schema and counts, three runs and their scores."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq

from records import ANNOTATION_SCHEMA, SCHEMA, Box, Issue, Row, annotation_row, write_json_lines
from synthetic_scores import score
from synthetic_screens import screenshots

APPS = 52
SHARDS = 16
# Issues in a pair -> pairs: 77 controls, then 107 single, 80 multi and 47 dense pairs with 557 issues.
PAIRS_BY_ISSUE_COUNT = {0: 77, 1: 107, 2: 52, 3: 28, 4: 15, 5: 11, 6: 9, 7: 6, 8: 3, 9: 3}
TAG_WEIGHTS = {
    "Icon/Nav": 153,
    "Color/Background": 142,
    "Spacing/Layout": 89,
    "Shape/Size": 87,
    "Typography": 82,
    "Missing Content": 69,
    "Image/Asset": 21,
    "Separator": 14,
    "Selected/Disabled State": 5,
    "Extra Element": 4,
}
APP_KINDS = ["bank", "chat", "maps", "shop"]


@dataclass(frozen=True)
class Reviewer:
    notices: float  # the chance of reporting a known issue
    names_tag: float  # the chance of then keeping its tags
    drift: float  # how far a box strays, in box sizes
    most_extras: int


REVIEWERS = {
    "strong": Reviewer(notices=0.7, names_tag=0.85, drift=0.3, most_extras=5),
    "middling": Reviewer(notices=0.55, names_tag=0.7, drift=0.45, most_extras=6),
    "weak": Reviewer(notices=0.35, names_tag=0.55, drift=0.6, most_extras=4),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--copies", type=int, default=1, metavar="N", help="N times the pairs, same apps")
    parser.add_argument("--no-images", action="store_true", help="leave out the image columns")
    parser.add_argument("--layout", choices=["indexed", "dictionary"], default="indexed")
    parser.add_argument("--simple", action="store_true", help="one tag and one box an issue, no notes")
    args = parser.parse_args()
    if args.copies < 1:
        parser.error("--copies must be at least 1")

    rows = [row for copy in range(args.copies) for row in make_rows(copy, args.simple)]
    write_json_lines(args.out / "annotations.jsonl", rows)
    write_shards(args.out / "data", rows, args.layout, images=not args.no_images)

    known = {row["id"]: json.loads(row["ground_truth_issues"]) for row in rows}
    expected = {}
    for name, reviewer in REVIEWERS.items():
        rng = Random(name)
        run = {pair_id: review(rng, reviewer, issues, args.simple) for pair_id, issues in known.items()}
        records = ({"id": pair_id, "issues": issues} for pair_id, issues in run.items())
        write_json_lines(args.out / "runs" / f"{name}.jsonl", records)
        expected[name] = score(known, run)
    (args.out / "expected.json").write_text(json.dumps(expected, indent=1) + "\n", encoding="utf-8")


def make_rows(copy: int, simple: bool) -> list[Row]:
    rng = Random(copy)
    apps = [f"{APP_KINDS[number % len(APP_KINDS)]}-{number:02}" for number in range(APPS)]
    counts = [count for count, pairs in PAIRS_BY_ISSUE_COUNT.items() for _ in range(pairs)]
    rng.shuffle(counts)
    owners = sorted(apps + rng.choices(apps, k=len(counts) - APPS))
    return [
        annotation_row(app, index, [random_issue(rng, simple) for _ in range(count)])
        for index, (app, count) in enumerate(zip(owners, counts, strict=True), copy * len(counts) + 1)
    ]


def random_issue(rng: Random, simple: bool) -> Issue:
    w, h = rng.choice([(0.1, 0.05), (0.1, 0.05), (0.4, 0.05), (0.8, 0.12)])
    w, h = w * rng.uniform(0.7, 1.2), h * rng.uniform(0.7, 1.2)
    box = fitted(rng.uniform(0, 1 - w), rng.uniform(0, 1 - h), w, h)
    labels = random_tags(rng, simple)
    if simple:
        return Issue(labels=labels, box_a=None, box_b=box)
    issue = Issue(labels=labels, box_a=drifted(rng, box, 0.1), box_b=box)
    if labels[0] == "Missing Content":
        issue["box_b"] = None
    elif labels[0] == "Extra Element" or rng.random() < 0.25:
        issue["box_a"] = None
    if rng.random() < 0.5:
        issue["note"] = f"{labels[0]} differs near the {'top' if box['y'] < 0.5 else 'bottom'}"
    return issue


def random_tags(rng: Random, simple: bool) -> list[str]:
    count = 1 if simple else rng.choice([1, 1, 1, 2, 2, 3])
    return list(dict.fromkeys(rng.choices(list(TAG_WEIGHTS), list(TAG_WEIGHTS.values()), k=count)))


def review(rng: Random, reviewer: Reviewer, known: list[Issue], simple: bool) -> list[Issue]:
    """Report some known issues roughly, a few of them twice, among made-up ones."""
    noticed = [issue for issue in known if rng.random() < reviewer.notices]
    noticed += [issue for issue in noticed if rng.random() < 0.1]
    answer = [
        Issue(
            labels=issue["labels"] if rng.random() < reviewer.names_tag else random_tags(rng, simple),
            box_a=issue["box_a"] and drifted(rng, issue["box_a"], reviewer.drift),
            box_b=issue["box_b"] and drifted(rng, issue["box_b"], reviewer.drift),
            confidence=round(rng.uniform(0.4, 1), 2),
        )
        for issue in noticed
    ]
    for _ in range(rng.randint(0, reviewer.most_extras)):
        extra = random_issue(rng, simple)
        extra["confidence"] = round(rng.uniform(0.1, 0.8), 2)
        answer.append(extra)
    rng.shuffle(answer)
    return answer


def drifted(rng: Random, box: Box, drift: float) -> Box:
    return fitted(
        box["x"] + box["w"] * rng.gauss(0, drift),
        box["y"] + box["h"] * rng.gauss(0, drift),
        box["w"] * (1 + drift * rng.uniform(-1, 1)),
        box["h"] * (1 + drift * rng.uniform(-1, 1)),
    )


def fitted(x: float, y: float, w: float, h: float) -> Box:
    """Move a box inside the image, with a margin for rounding, so that no scorer has to clip it."""
    w, h = min(w, 0.99), min(h, 0.99)
    x, y = max(0.0, min(x, 0.999 - w)), max(0.0, min(y, 0.999 - h))
    return Box(x=round(x, 4), y=round(y, 4), w=round(w, 4), h=round(h, 4))


def write_shards(folder: Path, rows: list[Row], layout: str, images: bool) -> None:
    folder.mkdir(exist_ok=True)
    schema = SCHEMA if images else ANNOTATION_SCHEMA
    for number in range(SHARDS):
        shard = rows[len(rows) * number // SHARDS : len(rows) * (number + 1) // SHARDS]
        if images:
            shard = [row | screenshots(row["id"], json.loads(row["ground_truth_issues"])) for row in shard]
        path = folder / f"test-{number:05}-of-{SHARDS:05}.parquet"
        pq.write_table(pa.Table.from_pylist(shard, schema), path, **writer_options(layout))


def writer_options(layout: str) -> dict[str, object]:
    """The layouts of recent and of older releases of the `datasets` library."""
    if layout == "dictionary":
        return {"compression": "snappy", "dictionary_pagesize_limit": 1 << 30, "data_page_version": "1.0"}
    text = [name + ".list.element" if name == "issue_labels" else name for name in ANNOTATION_SCHEMA.names]
    return {
        "compression": dict.fromkeys(text, "snappy"),
        "use_dictionary": text,
        "write_page_index": True,
        "data_page_version": "1.0",
        "max_rows_per_page": 3,
    }


if __name__ == "__main__":
    main()
