"""The real `inspect eval` runs the task against a loopback model that replays the demo's runs."""

import collections
import json
import os
import subprocess
import sys

import inspect_ai
import pytest
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, get_model

from support import CAREFUL, DEMO, EAGER, command, command_report, records, server

METRICS = ["known_issue_recall", "diagnostic_precision", "issue_f1", "screen_hit_rate", "control_flag_rate"]


class Model:
    def __init__(self, dataset, reply):
        self.pairs = {pair.messages()[0]["content"][-1]["image_url"]["url"]: pair.id for pair in dataset}
        self.reply, self.requests, self.asked = reply, [], collections.Counter()

    def __call__(self, body):
        [message] = json.loads(body)["messages"]
        self.requests.append(message["content"])
        *_, image_b = (part["image_url"]["url"] for part in message["content"] if "image_url" in part)
        pair = self.pairs[image_b]
        self.asked[pair] += 1
        text, finish_reason = self.reply(pair, self.asked[pair])
        if text is None:
            return 400, {"error": {"message": "The mock refuses this pair."}}
        choice = {
            "index": 0,
            "message": {"role": "assistant", "content": text},
            "finish_reason": finish_reason,
        }
        return 200, {
            "id": "1",
            "object": "chat.completion",
            "created": 0,
            "model": "mock",
            "choices": [choice],
        }


def inspect(model, *arguments):
    with server(model) as url:
        return subprocess.run(
            [sys.executable, "-m", "inspect_ai", *map(str, arguments), "--display=none"],
            cwd=DEMO.parent,
            env={**os.environ, "LOCAL_BASE_URL": url, "LOCAL_API_KEY": "none"},
            capture_output=True,
            text=True,
        )


def metrics_in(log):
    return {name: one.value for score in log.results.scores for name, one in score.metrics.items()}


def inspect_eval(model, folder, *options, verb="eval", status="success"):
    task = ("scry_eval/design_diff", "-T", f"dataset={DEMO.name}/annotations.jsonl")
    done = inspect(model, verb, *task, "--model=openai-api/local/mock", f"--log-dir={folder}", *options)
    assert list(folder.glob("*.eval")), done.stdout + done.stderr
    path = max(folder.glob("*.eval"))
    log = read_eval_log(path)
    assert log.status == status, log.error
    return path, metrics_in(log) if log.results else log.error.message


def answers(path):
    return {row["id"]: row["issues"] for row in records(path)}


def test_the_metrics_of_epochs_equal_the_commands(demo, tmp_path):
    runs = [answers(CAREFUL), answers(EAGER)]

    def reply(pair, turn):
        if (pair, turn) == (demo[0].id, 1):
            return None, None
        text = json.dumps({"issues": runs[turn - 1][pair]})
        return (text[:40], "length") if (pair, turn) == (demo[1].id, 2) else (text, "stop")

    model = Model(demo, reply)
    log, metrics = inspect_eval(model, tmp_path / "logs", "--epochs=2", status="error")
    report = command_report("score", log, "--dataset", DEMO)
    [series] = report["series"]
    assert sum(run["coverage"]["failed"] for run in report["runs"]) == 2
    assert {name: metrics[name] for name in METRICS} == {name: series["mean"][name] for name in METRICS}
    assert [metrics["recall_low"], metrics["recall_high"]] == series["intervals"]["known_issue_recall"]
    assert 0 < metrics["known_issue_recall"] < metrics["recall_on_answered"]

    # The log states the screenshots that each answer saw, as the runner does.
    exported = command("score", log, "--dataset", DEMO, "--format", "run").stdout.splitlines()
    assert [len(json.loads(line)["screenshots"]) for line in exported] == [2] * 2 * len(demo)

    # Every request holds the same words, so none holds a pair's ground truth.
    words = {tuple(part["text"] for part in request if "text" in part) for request in model.requests}
    assert words == {tuple(part["text"] for part in demo[0].messages()[0]["content"] if "text" in part)}


def test_a_pilot_with_a_box_convention_needs_no_flag_later(demo, tmp_path):
    careful = answers(CAREFUL)

    def corners(box):
        return box and [1000 * v for v in (box["y"], box["x"], box["y"] + box["h"], box["x"] + box["w"])]

    def reply(pair, _):
        issues = [
            {**one, **{key: corners(one.get(key)) for key in ("box_a", "box_b")}} for one in careful[pair]
        ]
        return json.dumps({"issues": issues}), "stop"

    options = ["--limit=5", "-T", "box_order=yxyx", "-T", "box_scale=1000"]
    log, metrics = inspect_eval(Model(demo, reply), tmp_path / "logs", *options)
    [run] = command_report("score", log, "--dataset", DEMO)["runs"]
    assert {name: metrics.get(name) for name in METRICS} == {name: run["metrics"][name] for name in METRICS}
    asked = [sample.id for sample in read_eval_log(log).samples]
    assert len({demo[id].app for id in asked}) == 4
    judged = demo.judge(asked, [careful[id] for id in asked])
    assert run["metrics"]["matched_issues"] == sum(one.matched for one in judged) > 0
    recall = sum(one.matched for one in judged) / sum(one.known for one in judged)
    assert metrics["recall_on_answered"] == pytest.approx(recall, abs=1e-6)


def test_a_model_that_never_answers_scores_nothing(demo, tmp_path):
    _, metrics = inspect_eval(Model(demo, lambda *_: ("I cannot.", "stop")), tmp_path / "logs", "--limit=2")
    assert metrics["known_issue_recall"] == 0


def test_boxes_in_another_convention_end_the_task_early(demo, tmp_path):
    answer = {"issues": [{"labels": ["Icon/Nav"], "box_b": {"x": 100, "y": 900, "w": 120, "h": 70}}]}
    model = Model(demo, lambda *_: (json.dumps(answer), "stop"))
    _, message = inspect_eval(model, tmp_path / "logs", "--max-samples=1", status="error")
    assert "-T box_scale=1000" in message
    assert len(model.requests) < 6


def test_an_eval_set_retries_what_failed_and_its_log_can_be_scored_again(demo, tmp_path):
    careful = answers(CAREFUL)

    def reply(pair, turn):
        return (None, None) if (pair, turn) == (demo[0].id, 1) else (json.dumps(careful[pair]), "stop")

    model = Model(demo, reply)
    log, metrics = inspect_eval(model, tmp_path / "logs", "--retry-wait=1", verb="eval-set")
    assert (metrics["known_issue_recall"], len(model.requests)) == (0.56, len(demo) + 1)
    done = inspect(model, "score", log, "--action=overwrite", "--overwrite")
    assert done.returncode == 0, done.stdout + done.stderr
    assert metrics_in(read_eval_log(log)) == metrics


def test_a_providers_low_default_for_output_tokens_is_raised(tmp_path, monkeypatch):
    limits = []

    def reply(messages, tools, tool_choice, config):
        limits.append(config.max_tokens)
        return ModelOutput.from_content("mock", '{"issues": []}')

    model = get_model("mockllm/model", custom_outputs=reply)
    monkeypatch.setattr(model.api, "max_tokens", lambda: 2048)
    for limit in (None, 100):
        options = {"limit": 1, "display": "none", "log_dir": str(tmp_path), "max_tokens": limit}
        inspect_ai.eval("scry_eval/design_diff", model, task_args={"dataset": "demo"}, **options)
    assert limits == [8192, 100]


def test_the_task_asks_about_one_part_and_scores_only_that(demo, tmp_path):
    careful = answers(CAREFUL)
    model = Model(demo, lambda pair, _: (json.dumps({"issues": careful[pair]}), "stop"))
    _, metrics = inspect_eval(model, tmp_path / "logs", "-T", "part=dev")
    assert set(model.asked) == {pair.id for pair in demo if pair.part == "dev"}
    [run] = command_report("score", CAREFUL, "--dataset", DEMO, "--part", "dev")["runs"]
    assert metrics["known_issue_recall"] == run["metrics"]["known_issue_recall"]
