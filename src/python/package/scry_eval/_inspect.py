"""The task `scry_eval/design_diff` for the Inspect harness, which imports this module by its entry point."""

import functools
import warnings
from typing import Any

from anyio import to_thread
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, Content, ContentImage, ContentText
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, generate, solver

from . import ScoreWarning, load

_METRICS = ("known_issue_recall", "diagnostic_precision", "issue_f1", "screen_hit_rate", "control_flag_rate")

# The parts of a task name the dataset by its source, so that a log can be scored again.
_load = functools.cache(load)


@task
def design_diff(
    dataset: str | None = None,
    box_order: str | None = None,
    box_scale: int | str | None = None,
    box_side: str | None = None,
) -> Task:
    """Scry Design Diff Eval: find the defects in the implementation of a mobile screen.

    Args:
        dataset: What `scry_eval.load` takes. The default is the benchmark.
        box_order: What the numbers of a box array are, for a model that keeps its own convention.
        box_scale: The value that stands for an image's full width or height.
        box_side: The screenshot that a box is on if it names none.
    """
    source = None if dataset is None else str(dataset)
    stated = {"box_order": box_order, "box_scale": box_scale, "box_side": box_side}
    boxes: dict[str, Any] = {name: value for name, value in stated.items() if value is not None}
    _load.cache_clear()
    pairs = _load(source)
    # A mistyped option is refused before any model is paid.
    pairs.judge([], [], **boxes)
    # `--limit` takes the first samples, and only reviewed pairs give a score.
    ordered = sorted(pairs, key=lambda pair: not pair.reviewed)
    return Task(
        dataset=[Sample(id=pair.id, input=pairs.prompt, metadata={"app": pair.app}) for pair in ordered],
        setup=screenshots(source),
        solver=generate(),
        scorer=pair_f1(source, boxes),
        metrics=[pooled(source, boxes)],
        # A failed pair counts as missed, as it does in the command.
        fail_on_error=False,
        score_on_error=True,
        metadata=boxes,
        version=1,
    )


@solver
def screenshots(source: str | None) -> Solver:
    """Adds a sample's screenshots when its turn comes, so that a pilot downloads only its own."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        [message], seen = await to_thread.run_sync(_load(source)[str(state.sample_id)]._question)
        # The log then says which screenshots the answer is about.
        state.metadata.update(seen)
        content: list[Content] = [
            ContentText(text=part["text"]) if "text" in part else ContentImage(image=part["image_url"]["url"])
            for part in message["content"]
        ]
        state.messages = [*state.messages[:-1], ChatMessageUser(content=content)]
        return state

    return solve


@scorer(metrics=[])
def pair_f1(source: str | None, boxes: dict[str, Any]) -> Scorer:
    """Scores a sample by its pair's F1, and keeps its answer for the pooled metrics."""

    async def score(state: TaskState, target: Target) -> Score:
        choices = [
            {
                "message": one.message.model_dump(include={"content", "tool_calls"}),
                "stop_reason": one.stop_reason,
            }
            for one in state.output.choices[:1]
        ]
        pair, response = str(state.sample_id), {"choices": choices}
        record = {"id": pair, "epoch": state.epoch, "response": response, "error": state.output.error}
        if not _load(source)[pair].reviewed:
            return Score(value=0, explanation="Not reviewed, so in no metric.", metadata={"record": record})
        judged = await to_thread.run_sync(lambda: _load(source).judge(pair, record, **boxes))
        counts = f"{judged.matched} of {judged.known} known issues matched; {judged.predicted} predicted."
        return Score(
            value=judged.reward,
            explanation=f"No answer: {judged.failure}." if judged.failure else counts,
            metadata={"record": record, "notices": list(judged.notices)},
        )

    return score


@metric(scores="unreduced")
def pooled(source: str | None, boxes: dict[str, Any]) -> Metric:
    """The benchmark's metrics, pooled over issues. With epochs, each is the mean of the epochs' figures."""

    def compute(scores: list[SampleScore]) -> Value:
        records = [(sample.score.metadata or {})["record"] for sample in scores]
        dataset = _load(source)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ScoreWarning)
            whole, answered = (dataset.score(records, answered_only=only, **boxes) for only in (False, True))
        [row], [of_answered] = (report.rows("series") or report.rows("run") for report in (whole, answered))
        figures = {name: row[name] for name in _METRICS}
        figures["recall_low"], figures["recall_high"] = (
            row[f"{_METRICS[0]}_{end}"] for end in ("low", "high")
        )
        figures["recall_on_answered"] = of_answered[_METRICS[0]]
        return {name: value for name, value in figures.items() if value is not None}

    return compute
