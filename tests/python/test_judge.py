import io
import json

import pandas as pd
import pytest
from PIL import Image

import scry_eval
from support import DEMO, SYNTHETIC, records

ROWS = records(DEMO / "annotations.jsonl")
FLAWED = max(ROWS, key=lambda row: row["n_issues"])
CONTROL = min(ROWS, key=lambda row: row["n_issues"])
PERFECT = {"issues": FLAWED["ground_truth_issues"]}
TEXT = f"Here they are.\n```json\n{json.dumps(PERFECT)}\n```"


@pytest.mark.filterwarnings("ignore::scry_eval.ScoreWarning")
@pytest.mark.parametrize("options", [{}, {"iou": 0.5, "min_confidence": 0.4, "matcher": "greedy-confidence"}])
def test_each_judgement_is_the_pairs_row_of_the_report(synthetic, options):
    run = records(SYNTHETIC / "runs/middling.jsonl")
    rows = {row["pair"]: row for row in synthetic.score(run, **options).rows("pair")}
    # Enough text for all cores, with every id repeated.
    run *= 8
    judged = synthetic.judge(
        (row["id"] for row in run), [json.dumps(row["issues"]) for row in run], **options
    )
    assert [one.id for one in judged] == [row["id"] for row in run]
    for one in judged:
        row = rows[one.id]
        assert one[1:4] == (row["matched_issues"], row["known_issues"], row["predicted_issues"])


@pytest.mark.parametrize(
    "completion",
    [
        TEXT,
        TEXT + "\ud83d",
        TEXT.encode(),
        PERFECT,
        PERFECT["issues"],
        {"role": "assistant", "content": TEXT},
        [{"role": "user", "content": '{"issues": []}'}, {"role": "assistant", "content": TEXT}],
        [{"role": "assistant", "content": [{"type": "text", "text": TEXT}]}],
        {"choices": [{"message": {"content": TEXT}, "finish_reason": "stop"}]},
    ],
    ids=lambda value: type(value).__name__,
)
def test_every_form_of_a_completion_is_read(demo, completion):
    count = FLAWED["n_issues"]
    assert demo.judge(FLAWED["id"], completion) == (FLAWED["id"], count, count, count, 1.0, None, ())


def test_the_reward_is_the_pairs_f1(demo):
    two = {"issues": PERFECT["issues"][:2]}
    ids = [FLAWED["id"]] * 2 + [CONTROL["id"]] * 2
    judged = pd.DataFrame(demo.judge(pd.Series(ids), [two, '{"issues": []}', two, '{"issues": []}']))
    assert list(judged["reward"]) == pytest.approx([4 / (FLAWED["n_issues"] + 2), 0, 0, 1])


@pytest.mark.parametrize(
    "completion",
    ["", "No defects.", TEXT[:200], None, 3, float("nan"), object(), "[" * 100_000, {(1, 2): 3}],
    ids=lambda value: type(value).__name__,
)
def test_an_unreadable_completion_is_a_failure_even_on_a_control(demo, completion):
    judged = demo.judge(CONTROL["id"], completion)
    assert (judged.reward, judged.predicted, bool(judged.failure)) == (0, 0, True)


def test_pixels_need_their_convention(demo):
    width, height = Image.open(io.BytesIO(demo[FLAWED["id"]].image_a)).size
    issue = PERFECT["issues"][0]
    box = [issue["box_a"][key] * size for key, size in zip("xywh", [width, height] * 2, strict=True)]
    answer = {"issues": [{"labels": issue["labels"], "box_a": box}]}
    assert demo.judge(FLAWED["id"], answer).failure == "boxes in another convention"
    with pytest.raises(scry_eval.Error, match="box_scale=pixels"):
        demo.score({FLAWED["id"]: answer})
    assert demo.judge(FLAWED["id"], answer, box_scale="pixels", box_order="xywh", iou=0.99).matched == 1


@pytest.mark.parametrize(
    ("ids", "completions", "message"),
    [
        (["absent"], ["[]"], "no pair `absent`"),
        ([FLAWED["id"]], ["[]", "[]"], "an id for each"),
        (FLAWED["id"], ["[]", "[]"], "an id for each"),
        ([FLAWED["id"]], "[]", "must be a list"),
    ],
)
def test_a_fault_of_the_caller_raises(demo, ids, completions, message):
    with pytest.raises(scry_eval.Error, match=message):
        demo.judge(ids, completions)


def test_a_pair_that_is_not_reviewed_is_not_rewarded_as_a_control(tmp_path):
    (tmp_path / "pairs.jsonl").write_text('{"id": "x", "ground_truth_issues": [], "reviewed": false}')
    dataset = scry_eval.load(tmp_path)
    assert not dataset["x"].reviewed
    with pytest.raises(scry_eval.Error, match="not reviewed"):
        dataset.judge("x", '{"issues": []}')
