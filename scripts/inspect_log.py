"""Has the real Inspect package write a log, in which a mock model gives the answers of plain runs.

Usage: inspect_log.py OUT_FOLDER eval|json ANNOTATIONS RUN...

Each run is one epoch. The annotations link their screenshots, as those of a pack do.
"""

import json
import sys
from pathlib import Path
from typing import Any

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageUser,
    Content,
    ContentImage,
    ContentText,
    ModelOutput,
    ModelUsage,
    get_model,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver

MODEL = "mockllm/model"


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def sample_of(pair: dict[str, Any], folder: Path) -> Sample:
    content: list[Content] = [ContentText(text="List the defects of image B.")]
    content += [ContentImage(image=str(folder / pair[side])) for side in ("image_a", "image_b")]
    return Sample(
        id=pair["id"],
        input=[ChatMessageUser(content=content)],
        target=json.dumps(pair["ground_truth_issues"]),
    )


@solver
def replay(epochs: list[dict[str, dict[str, Any]]]) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        record = epochs[state.epoch - 1][str(state.sample_id)]
        if "error" in record:
            raise RuntimeError(record["error"])
        text = record.get("response") or json.dumps({"issues": record["issues"]})
        is_cut = record.get("finish_reason") == "length"
        output = ModelOutput.from_content(MODEL, text, stop_reason="max_tokens" if is_cut else "stop")
        output.usage = ModelUsage(input_tokens=1200, output_tokens=300, total_tokens=1500)
        state.output = await get_model(MODEL, custom_outputs=[output], memoize=False).generate(state.messages)
        state.messages.append(state.output.message)
        return state

    return solve


def main(out: str, log_format: str, annotations: str, *runs: str) -> None:
    samples = [sample_of(pair, Path(annotations).resolve().parent) for pair in read_lines(Path(annotations))]
    epochs = [{record["id"]: record for record in read_lines(Path(run))} for run in runs]
    task = Task(
        dataset=samples, solver=replay(epochs), epochs=len(epochs), fail_on_error=False, name="design_diff"
    )
    [log] = eval(
        task, model=MODEL, log_dir=out, log_format="json" if log_format == "json" else "eval", display="none"
    )
    print(log.location)


if __name__ == "__main__":
    main(*sys.argv[1:])
