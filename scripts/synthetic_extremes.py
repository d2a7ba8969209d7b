"""Synthetic datasets and runs of extreme shapes, for the benchmark."""

import random
from pathlib import Path

from records import Box, Issue, write_json_lines


def write_extreme(folder: Path, pairs: int, issues: int, tags: int, side: float) -> tuple[str, str, str]:
    """The paths of a dataset without apps and of two runs on it. Each box is a square of this side."""
    rng = random.Random(1)

    def issue(number: int) -> Issue:
        x, y = (round(rng.uniform(0, 1 - side), 4) for _ in range(2))
        box = Box(x=x, y=y, w=side, h=side)
        return Issue(labels=[f"tag{number % tags}"], box_a=None, box_b=box, confidence=round(rng.random(), 2))

    def guess(known: list[Issue]) -> list[Issue]:
        return [right if rng.random() < 0.4 else issue(rng.randrange(tags)) for right in known]

    known = {f"p{pair}": [issue(pair * issues + at) for at in range(issues)] for pair in range(pairs)}
    dataset, base, other = (folder / f"{name}.jsonl" for name in ("annotations", "base", "other"))
    write_json_lines(dataset, ({"id": pair, "ground_truth_issues": found} for pair, found in known.items()))
    for run in base, other:
        write_json_lines(run, ({"id": pair, "issues": guess(found)} for pair, found in known.items()))
    return str(dataset), str(base), str(other)
