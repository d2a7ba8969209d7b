"""The task `scry_eval/design_diff` for the Inspect harness, which imports this module by its entry point."""

import functools
import re
import warnings
from typing import Any

from anyio import to_thread
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.log import EvalSpec, transcript
from inspect_ai.model import ChatMessageUser, Content, ContentImage, ContentText, get_model
from inspect_ai.model._generate_config import active_generate_config
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import EarlyStop

from . import Error, Report, ScoreWarning, load
from ._dataset import check_max_side

_METRICS = ("known_issue_recall", "diagnostic_precision", "issue_f1", "screen_hit_rate", "control_flag_rate")
_MISREAD = "boxes in another convention"
# Inspect gives some providers 2,048 output tokens by default, which a model may spend on thinking alone.
_LEAST_OUTPUT_TOKENS = 8192

# The parts of a task name the dataset by its source, so that a log can be scored again.
_load = functools.cache(load)


@task
def design_diff(
    dataset: str | None = None,
    box_order: str | None = None,
    box_scale: int | str | None = None,
    box_side: str | None = None,
    max_side: int | None = None,
    part: str | None = None,
) -> Task:
    """Scry Design Diff Eval: find the defects in the implementation of a mobile screen.

    Args:
        dataset: What `scry_eval.load` takes. The default is the benchmark.
        box_order: What the numbers of a box array are, for a model that keeps its own convention.
        box_scale: The value that stands for an image's full width or height.
        box_side: The screenshot that a box is on if it names none.
        max_side: Scales a screenshot down to this width or height in pixels, if it is larger.
        part: "dev" for about a third of the apps, to tune on, or "test" for the others.
    """
    source = None if dataset is None else str(dataset)
    stated = {"box_order": box_order, "box_scale": box_scale, "box_side": box_side}
    boxes: dict[str, Any] = {name: value for name, value in stated.items() if value is not None}
    _load.cache_clear()
    pairs = _load(source)
    # A mistyped option is refused before any model is paid.
    pairs.judge([], [], **boxes)
    check_max_side(max_side)
    # `--limit` takes the first samples, so they come in the order of the command's pilots.
    ordered = [pairs[index] for index in pairs._core.pilot_order()]
    ordered = [pair for pair in ordered if part in (None, pair.part)]
    if not ordered:
        raise Error(f"option `part`: no pair lies in {part!r}. The parts are dev and test")
    return Task(
        dataset=[Sample(id=pair.id, input=pairs.prompt, metadata={"app": pair.app}) for pair in ordered],
        setup=screenshots(source, max_side),
        solver=generate_with_room(),
        scorer=_pair_f1_by_full_name(source, boxes),
        metrics=[pooled(source, boxes if part is None else boxes | {"part": part})],
        early_stopping=_BoxCheck(source, boxes),
        # A failed pair counts as missed, as it does in the command. The log then ends as an error, so that
        # `eval-set` and `eval-retry` ask again.
        fail_on_error=True,
        continue_on_fail=True,
        score_on_error=True,
        metadata=boxes,
        version=1,
    )


@solver
def screenshots(source: str | None, max_side: int | None = None) -> Solver:
    """Adds a sample's screenshots when its turn comes, so that a pilot downloads only its own."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        [message], seen = await to_thread.run_sync(_load(source)[str(state.sample_id)]._question, max_side)
        # The log then says which screenshots the answer is about.
        state.metadata.update(seen)
        content: list[Content] = [
            ContentText(text=part["text"]) if "text" in part else ContentImage(image=part["image_url"]["url"])
            for part in message["content"]
        ]
        state.messages = [*state.messages[:-1], ChatMessageUser(content=content)]
        return state

    return solve


@solver
def generate_with_room() -> Solver:
    """Asks the model. It raises a provider's low limit on output tokens, but never the user's own."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        model = get_model()
        config = model.config.merge(active_generate_config())
        default = model.api.max_tokens_for_config(config) or model.api.max_tokens()
        if config.max_tokens is None and default is not None and default < _LEAST_OUTPUT_TOKENS:
            return await generate(state, max_tokens=_LEAST_OUTPUT_TOKENS)
        return await generate(state)

    return solve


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
        record["sent_sizes"] = state.metadata.get("sent_sizes")
        for event in transcript().events:
            if event.event == "sample_limit":
                record["finish_reason"] = f"{event.type} limit"
        if not _load(source)[pair].reviewed:
            return Score(value=0, explanation="Not reviewed, so in no metric.", metadata={"record": record})
        judged = await to_thread.run_sync(lambda: _load(source).judge(pair, record, **boxes))
        counts = f"{judged.matched} of {judged.known} known issues matched; {judged.predicted} predicted."
        return Score(
            value=judged.reward,
            explanation=f"No answer: {judged.failure}." if judged.failure else counts,
            metadata={"record": record, "notices": list(judged.notices), "failure": judged.failure},
        )

    return score


# A log keeps a scorer's name without its first part, and `inspect score` finds a package's scorer only by its
# full name. So the task uses one whose name has the package twice, and the log then names the other.
scorer(metrics=[], name="pair_f1")(pair_f1)
_pair_f1_by_full_name = scorer(metrics=[], name="scry_eval/pair_f1")(pair_f1)


class _BoxCheck:
    """Ends the task as soon as the answers show another box convention, so that no more are paid for."""

    _ENOUGH_ANSWERS = 3

    def __init__(self, source: str | None, boxes: dict[str, Any]) -> None:
        self._source, self._boxes = source, boxes
        self._records: list[object] = []
        self._misread = 0

    async def start_task(self, task: EvalSpec, samples: list[Sample], epochs: int) -> str:
        self._records, self._misread = [], 0
        return "box_convention"

    async def schedule_sample(self, id: str | int, epoch: int) -> EarlyStop | None:
        return None

    async def complete_sample(self, id: str | int, epoch: int, scores: dict[str, SampleScore]) -> None:
        for metadata in (sample.score.metadata or {} for sample in scores.values()):
            if "record" in metadata:
                self._records.append(metadata["record"] | {"epoch": None})
            if metadata.get("failure") == _MISREAD:
                self._misread += 1
                if self._misread >= self._ENOUGH_ANSWERS:
                    _scored(self._source, self._records, **self._boxes)

    async def complete_task(self) -> dict[str, Any]:
        return {}


def _scored(source: str | None, records: list[object], **options: Any) -> Report:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ScoreWarning)
        try:
            return _load(source).score(records, **options)
        except Error as error:
            raise Error(re.sub(r"\bbox_(order|scale|side)=", r"-T \g<0>", str(error))) from None


@metric(scores="unreduced")
def pooled(source: str | None, boxes: dict[str, Any]) -> Metric:
    """The benchmark's metrics, pooled over issues. With epochs, each is the mean of the epochs' figures."""

    def compute(scores: list[SampleScore]) -> Value:
        records = [(sample.score.metadata or {})["record"] for sample in scores]
        whole, answered = (_scored(source, records, answered_only=only, **boxes) for only in (False, True))
        [row], [of_answered] = (report.rows("series") or report.rows("run") for report in (whole, answered))
        figures = {name: row[name] for name in _METRICS}
        figures["recall_low"], figures["recall_high"] = (
            row[f"{_METRICS[0]}_{end}"] for end in ("low", "high")
        )
        figures["recall_on_answered"] = of_answered[_METRICS[0]]
        return {name: value for name, value in figures.items() if value is not None}

    return compute
