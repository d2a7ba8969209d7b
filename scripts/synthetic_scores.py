"""The default scoring rules, written apart from the Rust judge so that each checks the other.

Only for the synthetic data, whose boxes all lie inside the image and whose tags have one spelling.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping

from records import Box, Issue, density

THRESHOLD = 0.1


def score(known: Mapping[str, list[Issue]], run: Mapping[str, list[Issue]]) -> dict[str, object]:
    total: Counter[str] = Counter()
    by_density: defaultdict[str, Counter[str]] = defaultdict(Counter)
    by_tag: defaultdict[str, Counter[str]] = defaultdict(Counter)
    controls = flagged = hit = 0
    for pair_id, issues in known.items():
        predicted = run[pair_id]
        matched = best_matching(issues, predicted)
        for counts in total, by_density[density(len(issues))]:
            counts.update(
                known_issues=len(issues), predicted_issues=len(predicted), matched_issues=len(matched)
            )
        for index, issue in enumerate(issues):
            for tag in issue["labels"]:
                by_tag[tag].update(known_issues=1, matched_issues=int(index in matched))
        controls += not issues
        flagged += not issues and bool(predicted)
        hit += bool(matched)

    k, p, m = total["known_issues"], total["predicted_issues"], total["matched_issues"]
    return {
        "metrics": {
            **total,
            "known_issue_recall": m / k,
            "diagnostic_precision": m / p,
            "issue_f1": 2 * m / (k + p),
            "screen_hit_rate": hit / (len(known) - controls),
            "control_flag_rate": flagged / controls,
        },
        "by_density": dict(sorted(by_density.items())),
        "by_tag": dict(sorted(by_tag.items())),
    }


def best_matching(known: list[Issue], predicted: list[Issue]) -> frozenset[int]:
    """The known issues in the largest matching with the most overlap, found by trying every set."""
    best: dict[frozenset[int], float] = {frozenset(): 0.0}
    for prediction in predicted:
        before = list(best.items())
        for index, issue in enumerate(known):
            if set(issue["labels"]).isdisjoint(prediction["labels"]):
                continue
            amount = overlap(issue, prediction)
            if amount < THRESHOLD:
                continue
            for taken, total in before:
                if index not in taken:
                    best[taken | {index}] = max(best.get(taken | {index}, 0.0), total + amount)
    return max(best, key=lambda taken: (len(taken), best[taken]))


def overlap(one: Issue, other: Issue) -> float:
    return round(max(iou(one["box_a"], other["box_a"]), iou(one["box_b"], other["box_b"])), 9)


def iou(one: Box | None, other: Box | None) -> float:
    if one is None or other is None:
        return 0.0
    w = min(one["x"] + one["w"], other["x"] + other["w"]) - max(one["x"], other["x"])
    h = min(one["y"] + one["h"], other["y"] + other["h"]) - max(one["y"], other["y"])
    shared = max(w, 0.0) * max(h, 0.0)
    return shared / (one["w"] * one["h"] + other["w"] * other["h"] - shared)
