"""Plain screenshots for the synthetic dataset, with each known issue drawn inside its boxes."""

import io
from random import Random

from PIL import Image, ImageDraw

from records import Box, Issue, Row

SIZE_A = (390, 844)
SIZES_B = [(360, 720), (412, 820), (375, 900)]
# Extension -> encoder settings, and the rows of noise that bring a file to about 35 KB.
FORMATS: dict[str, tuple[dict[str, int], int]] = {
    "png": ({"compress_level": 3}, 26),
    "jpeg": ({"quality": 80}, 78),
    "webp": ({"quality": 80, "method": 0}, 128),
}
NOISE_WIDTH = 340
REFERENCE_COLOUR = "#475569"
DEFECT_COLOUR = "#e11d48"


def screenshots(pair_id: str, issues: list[Issue]) -> Row:
    """The `image_a` and `image_b` cells of one pair."""
    rng = Random(pair_id)
    sizes = {"a": SIZE_A, "b": rng.choice(SIZES_B)}
    extension = rng.choice(list(FORMATS))
    settings, noise_rows = FORMATS[extension]
    noise = Image.frombytes("RGB", (NOISE_WIDTH, noise_rows), rng.randbytes(NOISE_WIDTH * noise_rows * 3))
    accent = f"hsl({rng.randrange(360)}, 45%, 75%)"
    cells = {}
    for side, size in sizes.items():
        image = blank_screen(size, f"{pair_id} {side.upper()}", accent, noise)
        draw_issues(image, side, issues)
        buffer = io.BytesIO()
        image.save(buffer, extension, **settings)
        cells[f"image_{side}"] = {"bytes": buffer.getvalue(), "path": f"{pair_id}_{side}.{extension}"}
    return cells


def blank_screen(size: tuple[int, int], title: str, accent: str, noise: Image.Image) -> Image.Image:
    image = Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle(pixels(image, Box(x=0, y=0, w=1, h=0.08)), accent)
    draw.text((16, 20), title, "black", font_size=20)
    for row in range(7):
        draw.rounded_rectangle(pixels(image, Box(x=0.05, y=0.27 + row * 0.1, w=0.9, h=0.08)), 8, "#eef1f5")
    image.paste(noise, ((image.width - noise.width) // 2, image.height // 10))
    return image


def draw_issues(image: Image.Image, side: str, issues: list[Issue]) -> None:
    draw = ImageDraw.Draw(image)
    for issue in issues:
        if side == "a" and issue["box_a"]:
            draw.rounded_rectangle(pixels(image, issue["box_a"]), 8, REFERENCE_COLOUR)
        if side == "b" and issue["box_b"]:
            draw.rectangle(pixels(image, issue["box_b"]), DEFECT_COLOUR)


def pixels(image: Image.Image, box: Box) -> tuple[int, int, int, int]:
    left, top = round(box["x"] * image.width), round(box["y"] * image.height)
    right, bottom = round((box["x"] + box["w"]) * image.width), round((box["y"] + box["h"]) * image.height)
    # Pillow includes the far edges.
    return left, top, right - 1, bottom - 1
