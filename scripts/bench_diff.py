"""Measures the diff baselines: scores on synthetic drift, and CPU time. Prints Markdown tables."""

import argparse
import json
import resource
import statistics
import subprocess
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from records import write_json_lines
from synthetic_drift import write_drifting

BASELINES = ("pixel-diff", "aligned-diff")
SEEDS = (101, 102, 103)
PAIRS = 120
REPEATS = 7
DEMO_IMAGES = Path(__file__).parents[1] / "www/demo/images"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the scry-eval binary")
    parser.add_argument("odiff", help="the odiff binary")
    parser.add_argument("data", type=Path, help="a folder for the generated data")
    parser.add_argument("--pairs", type=Path, help="a folder with screenshots of the same names in a/ and b/")
    args = parser.parse_args()
    pairs = [(a, a.with_name(a.name.replace("_a.", "_b."))) for a in sorted(DEMO_IMAGES.glob("*_a.*"))]
    sources = {"The demo's screens": [a for a, _ in pairs]}
    if args.pairs:
        pairs = [(a, args.pairs / "b" / a.name) for a in sorted((args.pairs / "a").iterdir())]
        sources["The screens given"] = [a for a, _ in pairs]
    print("\n| Screens | Baseline | Recall | F1 | Unchanged screens flagged |\n|---|---|---:|---:|---:|")
    for number, (name, screens) in enumerate(sources.items()):
        folders = [args.data / f"drift-{number}-{seed}" for seed in SEEDS]
        for folder, seed in zip(folders, SEEDS, strict=True):
            write_drifting(screens, folder, seed, PAIRS)
        for baseline in BASELINES:
            figures = zip(*(scores(args.command, baseline, folder) for folder in folders), strict=True)
            ranges = " | ".join(f"{min(one):.0%} to {max(one):.0%}" for one in figures)
            print(f"| {name} | `{baseline}` | {ranges} |")
    against_odiff(args.command, args.odiff, as_png(pairs, args.data / "equal-sized"))
    by_height(args.command, pairs[0], args.data / "tall")


def scores(command: str, baseline: str, folder: Path) -> list[float]:
    run = subprocess.run(
        [command, "baseline", baseline, "--dataset", folder], capture_output=True, check=True
    )
    scoring = [command, "score", "-", "--dataset", str(folder), "--format", "json"]
    [scored] = json.loads(subprocess.check_output(scoring, input=run.stdout, stderr=subprocess.DEVNULL))[
        "runs"
    ]
    return [scored["metrics"][name] for name in ("known_issue_recall", "issue_f1", "control_flag_rate")]


def as_png(pairs: Sequence[tuple[Path, Path]], folder: Path) -> list[Path]:
    """A dataset for each pair of equal size. A PNG is taken as it is."""
    folders = []
    for number, pair in enumerate(
        pair for pair in pairs if len({Image.open(path).size for path in pair}) == 1
    ):
        folders.append(own := one_pair(folder / str(number)))
        for path, name in zip(pair, ("a.png", "b.png"), strict=True):
            if path.suffix == ".png":
                (own / name).write_bytes(path.read_bytes())
            else:
                Image.open(path).save(own / name)
    return folders


def one_pair(folder: Path) -> Path:
    row = {"id": "pair", "ground_truth_issues": [], "image_a": "a.png", "image_b": "b.png"}
    write_json_lines(folder / "annotations.jsonl", [row])
    return folder


def cpu_seconds(commands: Sequence[Sequence[str | Path]]) -> float:
    def once() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        for command in commands:
            # odiff exits with 22 where the pictures differ.
            if subprocess.run(command, capture_output=True).returncode not in (0, 22):
                raise RuntimeError(f"{command} failed")
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return statistics.median(once() for _ in range(REPEATS))


def against_odiff(command: str, odiff: str, folders: Sequence[Path]) -> None:
    theirs = cpu_seconds([[odiff, folder / "a.png", folder / "b.png"] for folder in folders])
    print(f"\n| {len(folders)} pairs of equal size, a process for each | CPU time | Against odiff |")
    print("|---|---:|---:|")
    print(f"| odiff, with no output image | {theirs:.3f} s | |")
    for baseline in BASELINES:
        ours = cpu_seconds([[command, "baseline", baseline, "--dataset", folder] for folder in folders])
        print(f"| `{baseline}` | {ours:.3f} s | {ours / theirs:.1f}x |")


def by_height(command: str, pair: tuple[Path, Path], folder: Path) -> None:
    print("\n| One pair repeated downwards, 1,170 pixels wide | CPU time of `aligned-diff` |\n|---|---:|")
    for height in (2000, 8000, 32000):
        for path, name in zip(pair, ("a.png", "b.png"), strict=True):
            screen = Image.open(path).convert("RGB")
            screen, page = (
                screen.resize((1170, screen.height * 1170 // screen.width)),
                Image.new("RGB", (1170, height)),
            )
            for top in range(0, height, screen.height):
                page.paste(screen, (0, top))
            page.save(one_pair(folder) / name)
        seconds = cpu_seconds([[command, "baseline", "aligned-diff", "--dataset", folder]])
        print(f"| {height:,} pixels high | {seconds:.2f} s |")


if __name__ == "__main__":
    main()
