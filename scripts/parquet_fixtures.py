"""Write tests/fixtures/parquet: the same six pairs in every layout that a parquet writer might choose."""

import io
import json
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

from records import ANNOTATION_SCHEMA, SCHEMA, Box, Issue, Row, annotation_row, write_json_lines

OUT = Path(__file__).resolve().parent.parent / "tests" / "fixtures" / "parquet"
IMAGE_COLUMNS = ["image_a", "image_b"]
BOX_KEYS = ["box_a", "box_b"]

HEADER = Box(x=0.0, y=0.0, w=1.0, h=0.1)
ICON = Box(x=0.1, y=0.9, w=0.12, h=0.07)
CARD = Box(x=0.25, y=0.3, w=0.5, h=0.2)
LINE = Box(x=0.05, y=0.6, w=0.9, h=0.01)
ROWS = [
    annotation_row("alpha-notes", 1, [Issue(labels=["Icon/Nav"], box_a=ICON, box_b=ICON)]),
    annotation_row("alpha-notes", 2, []),
    annotation_row(
        "alpha-notes",
        801,
        [
            Issue(labels=["Missing Content"], box_a=CARD, box_b=None, note="“Café” card is gone"),
            Issue(labels=["Typography", "Color/Background"], box_a=None, box_b=HEADER),
        ],
    ),
    annotation_row(
        "beta-bank",
        4,
        [
            Issue(labels=["Color/Background"], box_a=HEADER, box_b=HEADER),
            Issue(labels=["Icon/Nav", "Shape/Size"], box_a=ICON, box_b=None),
            Issue(labels=["Spacing/Layout"], box_a=None, box_b=CARD),
            Issue(labels=["Separator"], box_a=LINE, box_b=LINE, note="Too dark"),
        ],
    ),
    annotation_row("beta-bank", 5, []),
    annotation_row("gamma-maps", 6, [Issue(labels=["Image/Asset"], box_a=None, box_b=CARD)]),
]


def main() -> None:
    (OUT / "images").mkdir(parents=True, exist_ok=True)
    for stale in OUT.glob("*.parquet"):
        stale.unlink()
    write_json_lines(OUT / "annotations.jsonl", ROWS)
    rows = [
        {**row, "image_a": write_image(row, number, "a"), "image_b": write_image(row, number, "b")}
        for number, row in enumerate(ROWS)
    ]
    table = pa.Table.from_pylist(rows, SCHEMA)
    write_encodings(table)
    write_schemas(table)
    write_nested(table)
    write_paths(table)
    write_runs(table)
    write_faults(table)


def write_encodings(table: pa.Table) -> None:
    for codec in ["none", "snappy", "gzip", "zstd"]:
        write(f"good-{codec}", table, compression=codec)
        write(f"good-{codec}-indexed", table, compression=codec, write_page_index=True)
    write("good-v2-snappy", table, data_page_version="2.0")
    write("good-v2-zstd", table, data_page_version="2.0", compression="zstd", write_page_index=True)
    write("good-dictionary", table, compression="none", max_rows_per_page=2, write_page_index=True)
    write("good-plain", table, use_dictionary=False)
    write("good-row-groups", table, row_group_size=2)
    write("good-row-groups-indexed", table, row_group_size=4, max_rows_per_page=3, write_page_index=True)
    write("good-pages", table, use_dictionary=False, max_rows_per_page=2)
    write("good-pages-indexed", table, use_dictionary=False, max_rows_per_page=2, write_page_index=True)
    delta = {
        "id": "DELTA_BYTE_ARRAY",
        "screen_index": "DELTA_BINARY_PACKED",
        "n_issues": "DELTA_BINARY_PACKED",
        "ground_truth_issues": "DELTA_LENGTH_BYTE_ARRAY",
        "image_a.bytes": "DELTA_LENGTH_BYTE_ARRAY",
        "image_b.bytes": "DELTA_BYTE_ARRAY",
    }
    write("good-delta", table, use_dictionary=False, column_encoding=delta)


def write_schemas(table: pa.Table) -> None:
    for name, number_type in [("int32", pa.int32()), ("float64", pa.float64())]:
        fields = [field.with_type(number_type) if field.type == pa.int64() else field for field in SCHEMA]
        write(f"good-{name}", table.cast(pa.schema(fields)))
    write("good-annotations-noimages", table.select(ANNOTATION_SCHEMA.names))
    write("good-two-columns-noimages", table.select(["id", "ground_truth_issues"]))
    write("good-non-null", pa.Table.from_pylist(table.to_pylist(), pa.schema(map(non_null, SCHEMA))))
    binary = table
    for name in IMAGE_COLUMNS:
        binary = with_column(binary, name, [image["bytes"] for image in table[name].to_pylist()])
    write("good-binary-images", binary)
    write("good-reordered", table.select(SCHEMA.names[::-1]))
    write("good-string-boxes", with_issues(table, boxes_as_strings))
    write("good-absent-boxes", with_issues(table, without_null_boxes))


def write_nested(table: pa.Table) -> None:
    issues = list(map(json.loads, table["ground_truth_issues"].to_pylist()))
    nested = with_column(table, "ground_truth_issues", issues)
    write("good-nested", nested)
    write("good-nested-v2", nested, data_page_version="2.0", row_group_size=4, max_rows_per_page=3)
    write("good-nested-columns", with_column(table, "ground_truth_issues", list(map(as_columns, issues))))


def write_paths(table: pa.Table) -> None:
    text, structs = table, table
    for name in IMAGE_COLUMNS:
        paths = [f"images/{image['path']}" for image in table[name].to_pylist()]
        text = with_column(text, name, list(paths))
        cells = pa.array([{"bytes": None, "path": path} for path in paths], table[name].type)
        structs = structs.set_column(table.column_names.index(name), name, cells)
    write("paths-text", text)
    write("paths-structs", structs)
    write("paths-imagefolder", text.rename_columns({name: f"{name}_file_name" for name in IMAGE_COLUMNS}))


def write_runs(table: pa.Table) -> None:
    """Each answers with the known issues themselves."""
    texts = table["ground_truth_issues"].to_pylist()
    issues = list(map(json.loads, texts))
    write("run-nested", pa.table({"id": table["id"], "issues": issues, "ok": [True] * len(issues)}))
    write(
        "run-text",
        table.append_column("response", pa.array([f'```json\n{{"issues": {text}}}\n```' for text in texts])),
    )
    rows = [{"id": row["id"], **issue} for row, listed in zip(ROWS, issues, strict=True) for issue in listed]
    write("run-rows", pa.Table.from_struct_array(pa.array(rows)))


def as_columns(issues: list[Row]) -> Row:
    return {key: [issue.get(key) for issue in issues] for key in ["labels", *BOX_KEYS, "note"]}


def write_faults(table: pa.Table) -> None:
    issues = table["ground_truth_issues"].to_pylist()
    write("null-image", with_cell(table, "image_b", 2, None))
    write("bad-brotli", table, compression="brotli")
    write("bad-no-issues-column", table.drop_columns("ground_truth_issues"))
    write("bad-repeated-id", with_cell(table, "id", 4, ROWS[1]["id"]))
    write("bad-issues-json", with_cell(table, "ground_truth_issues", 2, issues[2][:60]))


def write(name: str, table: pa.Table, **options: object) -> None:
    # pyarrow's defaults change between releases, and each file is meant to hold one known layout.
    defaults = {"compression": "snappy", "data_page_version": "1.0", "write_page_index": False}
    pq.write_table(table, OUT / f"{name}.parquet", store_schema=False, **(defaults | options))


def write_image(row: Row, number: int, side: str) -> Row:
    size, blue = ((4, 8 + number), 40) if side == "a" else ((5, 7 + number), 220)
    buffer = io.BytesIO()
    Image.new("RGB", size, (number * 40, 120, blue)).save(buffer, "PNG")
    name = f"{row['id']}_{side}.png"
    (OUT / "images" / name).write_bytes(buffer.getvalue())
    return {"bytes": buffer.getvalue(), "path": name}


def non_null(field: pa.Field) -> pa.Field:
    if pa.types.is_struct(field.type):
        field = field.with_type(pa.struct(map(non_null, field.type)))
    elif pa.types.is_list(field.type):
        field = field.with_type(pa.list_(non_null(field.type.value_field)))
    return field.with_nullable(False)


def with_column(table: pa.Table, name: str, values: list[object]) -> pa.Table:
    return table.set_column(table.column_names.index(name), name, pa.array(values))


def with_cell(table: pa.Table, name: str, row: int, value: object) -> pa.Table:
    values = table[name].to_pylist()
    values[row] = value
    return with_column(table, name, values)


def with_issues(table: pa.Table, change: Callable[[Row], Row]) -> pa.Table:
    cells = table["ground_truth_issues"].to_pylist()
    return with_column(
        table, "ground_truth_issues", [json.dumps(list(map(change, json.loads(cell)))) for cell in cells]
    )


def boxes_as_strings(issue: Row) -> Row:
    return issue | {key: json.dumps(issue[key]) for key in BOX_KEYS if issue[key]}


def without_null_boxes(issue: Row) -> Row:
    return {key: value for key, value in issue.items() if value is not None}


if __name__ == "__main__":
    main()
