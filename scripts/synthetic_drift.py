"""Makes labelled pairs from screenshots. Each B drifts from its A, and most have a few synthetic defects."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from scipy import ndimage

from records import Box, Issue, write_json_lines

# Two pixels for each point of a phone.
WIDTH, MOST_HEIGHT = 780, 2400
# In pixels: the least gap that may drift, how it may change, and how far rows may move sideways.
LEAST_GAP, GAP_CHANGE, SIDEWAYS = 16, (-6, 12), (-4, 4)
LANCZOS = Image.Resampling.LANCZOS

Area = tuple[int, int, int, int]


def write_drifting(screenshots: Sequence[Path], folder: Path, seed: int, pairs: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rng, rows = random.Random(seed), []
    screens = [at_common_width(path) for path in screenshots]
    elements = [free_elements(screen) for screen in screens]
    for index, screen in enumerate(screens):
        screen.save(folder / f"{index}.png")
    for number in range(pairs):
        index = number % len(screens)
        a, b = screens[index], screens[index].copy()
        count = min(rng.choice([0, 1, 2, 3]), len(elements[index]))
        defects = {area: spoil(b, area, rng) for area in rng.sample(elements[index], count)}
        b, places = drifted(b, rng)
        issues: list[Issue] = []
        for area, tag in defects.items():
            (right, top), bottom = places[area[1]], places[area[3] - 1][1] + 1
            moved = (area[0] + right, top, area[2] + right, bottom)
            issues.append({"labels": [tag], "box_a": as_box(area, a), "box_b": as_box(moved, b)})
        ImageOps.scale(b, rng.choice([1, 0.75, 0.5]), LANCZOS).save(
            folder / f"{number}.jpg", quality=rng.choice([85, 95])
        )
        images = {"image_a": f"{index}.png", "image_b": f"{number}.jpg"}
        rows.append({"id": f"screen{index}__{number}", "ground_truth_issues": issues, **images})
    write_json_lines(folder / "annotations.jsonl", rows)


def at_common_width(path: Path) -> Image.Image:
    picture = Image.open(path).convert("RGB")
    picture = ImageOps.scale(picture, WIDTH / picture.width, LANCZOS)
    return picture.crop((0, 0, WIDTH, min(picture.height, MOST_HEIGHT)))


def spread(values: NDArray[Any]) -> int:
    """The widest range of any channel."""
    return int(np.ptp(values.reshape(-1, 3), axis=0).max())


def free_elements(screen: Image.Image) -> list[Area]:
    """Things of a word's or a button's size that have flat colour all around them."""
    pixels = np.asarray(screen)
    has_edge = ndimage.morphological_gradient(pixels, size=(2, 2, 1)).max(axis=2) > 30
    blobs, _ = ndimage.label(ndimage.maximum_filter(has_edge, size=(7, 17)))
    areas = []
    for down, across in ndimage.find_objects(blobs):
        patch = pixels[down, across]
        border = np.ones(patch.shape[:2], bool)
        border[1:-1, 1:-1] = False
        if len(patch) in range(24, 131) and len(patch[0]) in range(30, 421) and spread(patch[border]) < 12:
            areas.append((across.start, down.start, across.stop, down.stop))
    return areas


def spoil(screen: Image.Image, area: Area, rng: random.Random) -> str:
    element = screen.crop(area)
    pixels = np.asarray(element, np.int16)
    blank = Image.new("RGB", element.size, tuple(pixels[0, 0].tolist()))
    tag = rng.choice(["Missing Content", "Color/Background", "Shape/Size", "Icon/Nav"])
    if tag == "Color/Background":
        contrast = np.abs(pixels - pixels[0, 0]).max(axis=2)
        ink = Image.fromarray((255.0 * contrast / contrast.max()).astype(np.uint8))
        blank.paste(rng.choice(["#dc283c", "#1eaa50"]), mask=ink)
    elif tag == "Shape/Size":
        blank.paste(ImageOps.scale(element, 2 / 3, LANCZOS), (0, element.height // 6))
    elif tag == "Icon/Nav":
        blank = Image.fromarray(np.roll(np.asarray(element.rotate(180)), element.width // 5, axis=1))
    screen.paste(blank, area)
    return tag


def drifted(screen: Image.Image, rng: random.Random) -> tuple[Image.Image, list[tuple[int, int]]]:
    """Also gives, for each old row, how far right it moved and which row it became."""
    pixels = np.asarray(screen, np.int16)
    repeats_above = [y > 0 and np.abs(pixels[y] - pixels[y - 1]).max() < 6 for y in range(len(pixels))]
    gaps = (gap for (gap,) in ndimage.find_objects(ndimage.label(repeats_above)[0]))
    middles = {(gap.start + gap.stop) // 2 for gap in gaps if gap.stop - gap.start >= LEAST_GAP}
    rows: list[NDArray[Any]] = []
    places, right = [], 0
    for y, row in enumerate(pixels):
        if y in middles and rng.random() < 0.6:
            change = rng.randint(*GAP_CHANGE)
            rows = rows[: len(rows) + min(change, 0)] + [rows[-1]] * change
            right = rng.randint(*SIDEWAYS) if spread(row) < 6 else right
        places.append((right, len(rows)))
        rows.append(row.take(np.arange(WIDTH) - right, axis=0, mode="clip"))
    return Image.fromarray(np.array(rows, np.uint8)), places


def as_box(area: Area, picture: Image.Image) -> Box:
    left, top, right, bottom = max(area[0], 0), area[1], min(area[2], WIDTH), area[3]
    width, height = picture.size
    return {"x": left / width, "y": top / height, "w": (right - left) / width, "h": (bottom - top) / height}
