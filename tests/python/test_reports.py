import io
import json
import pickle
import warnings

import datasets
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import scry_eval
from support import CAREFUL, DEMO, EAGER, SYNTHETIC, command, command_report, records

RUNS = [SYNTHETIC / f"runs/{name}.jsonl" for name in ("strong", "middling", "weak")]
quiet = pytest.mark.filterwarnings("ignore::scry_eval.ScoreWarning")


@quiet
@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, []),
        ({"iou": 0.3, "explain": True}, ["--iou=0.3", "--explain"]),
        ({"part": "dev"}, ["--part=dev"]),
        ({"matcher": "greedy-iou", "min_confidence": 0.5}, ["--matcher=greedy-iou", "--min-confidence=0.5"]),
    ],
)
def test_a_report_equals_the_commands(synthetic, options, flags):
    expected = command_report("score", *RUNS, "--dataset", SYNTHETIC / "data", *flags)
    assert synthetic.score(RUNS, **options).to_dict() == expected


@quiet
def test_series_and_comparisons_equal_the_commands(synthetic):
    named = [f"a={RUNS[0]}", f"a={RUNS[1]}", f"b={RUNS[2]}", "--dataset", SYNTHETIC / "data"]
    assert synthetic.score({"a": RUNS[:2], "b": RUNS[2]}).to_dict() == command_report("score", *named)
    compared = synthetic.compare(RUNS[:2], RUNS[2], base_name="a", name="b")
    assert compared.to_dict() == command_report("compare", *named)


@pytest.mark.parametrize("name", ["markdown", "latex", "csv", "csv-issues", "svg", "run"])
def test_an_export_equals_the_commands(demo, name):
    assert (
        demo.score(CAREFUL).export(name)
        == command("score", CAREFUL, "--dataset", DEMO, "--format", name).stdout
    )


def as_text(rows):
    return [
        {"id": row["id"], "response": f"```json\n{json.dumps({'issues': row['issues']})}\n```"}
        for row in rows
    ]


FORMS = {
    "records": lambda rows: rows,
    "a generator": iter,
    "bytes": lambda _: CAREFUL.read_bytes(),
    "an open file": lambda _: io.StringIO(CAREFUL.read_text()),
    "answers by id": lambda rows: {row["id"]: row["issues"] for row in rows},
    "columns": lambda rows: pd.DataFrame(as_text(rows)).to_dict("list"),
    "pandas": pd.DataFrame,
    "pandas with an index": lambda rows: pd.DataFrame(rows).set_index("id"),
    "pandas with NumPy cells": lambda rows: pa.Table.from_pylist(rows).to_pandas(),
    "pandas with empty cells": lambda rows: pd.DataFrame(rows[:6] + as_text(rows[6:])).assign(error=pd.NA),
    "a pandas column": lambda rows: pd.DataFrame(as_text(rows)).set_index("id")["response"],
    "datasets": datasets.Dataset.from_list,
    "datasets as NumPy": lambda rows: datasets.Dataset.from_list(rows).with_format("numpy"),
    "Polars": lambda rows: pl.DataFrame(as_text(rows)),
    "Arrow": pa.Table.from_pylist,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_run_gives_the_files_figures(demo, form):
    assert demo.score(FORMS[form](records(CAREFUL)), name="careful").rows() == demo.score(CAREFUL).rows()


@quiet
def test_tables_make_a_series(demo):
    tables = [pd.DataFrame(records(path)) for path in (CAREFUL, EAGER)]
    [series] = demo.score(tables, name="model").rows("series")
    recalls = [row["known_issue_recall"] for row in demo.score([CAREFUL, EAGER]).rows()]
    assert (series["series"], series["samples"]) == ("model", 2)
    assert series["known_issue_recall"] == pytest.approx(sum(recalls) / 2, abs=1e-6)


def test_records_that_name_their_series_stay_in_it(demo):
    runs = [[{**row, "scry_eval_series": "model"} for row in records(CAREFUL)]] * 2
    assert [row["series"] for row in demo.score(runs).rows()] == ["model", "model"]


@quiet
def test_the_option_files_answers_an_open_question(demo, tmp_path):
    folder, lines = tmp_path / "runs", CAREFUL.read_text().splitlines(keepends=True)
    folder.mkdir()
    (folder / "1.jsonl").write_text("".join(lines[:-1]))
    (folder / "2.jsonl").write_text("".join(lines[-2:]))
    with pytest.raises(scry_eval.Error, match="option `files`"):
        demo.score(folder)
    assert [len(demo.score(folder, files=answer).rows()) for answer in ("together", "apart")] == [1, 2]


@quiet
def test_an_answer_about_other_screenshots_does_not_count(demo):
    run = [{**row, "screenshots": ["0" * 16] * 2} for row in records(CAREFUL)]
    [scored] = demo.score(run).to_dict()["runs"]
    assert [notice["code"] for notice in scored["notices"]] == ["out_of_date"]
    assert scored["metrics"]["known_issue_recall"] == 0


def test_rows_are_flat_and_add_up(demo):
    report = demo.score(CAREFUL)
    [run] = report.rows()
    for by in ("app", "density", "pair"):
        assert pd.DataFrame(report.rows(by))["matched_issues"].sum() == run["matched_issues"]
    for by in ("run", "tag", "app", "density", "pair", "issue"):
        assert not any(isinstance(cell, dict | list) for row in report.rows(by) for cell in row.values())


def test_a_name_stays_text_in_a_notebook_and_a_terminal(demo):
    report = demo.score(CAREFUL, name="<img src=x>\x1b[31m")
    assert "<table" in report._repr_html_() and "&lt;img" in report._repr_html_()
    assert "<img" not in report._repr_html_() and "\x1b" not in repr(report)


def test_a_notice_warns_at_the_callers_line(demo):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        report = demo.score(records(CAREFUL)[:5])
    codes = [notice["code"] for notice in report.to_dict()["runs"][0]["notices"]]
    assert codes and [str(one.message).split("]")[0][1:] for one in caught] == codes
    assert {(one.category, one.filename) for one in caught} == {(scry_eval.ScoreWarning, __file__)}


def circular():
    record = {"id": "quillmint__1"}
    record["issues"] = [record]
    return [record]


@quiet
@pytest.mark.parametrize(
    ("run", "options", "message"),
    [
        ("absent.jsonl", {}, "absent.jsonl"),
        (3, {}, "a run must be"),
        (None, {}, "a run must be"),
        ([], {}, "empty"),
        (circular(), {}, "cannot be written as JSON"),
        (CAREFUL.read_text(), {}, "taken as a path"),
        (CAREFUL, {"iuo": 0.5}, "option `iuo`"),
        (CAREFUL, {"iou": 50}, "[Ii]o[Uu]"),
        (CAREFUL, {"iou": float("nan")}, "[Ii]o[Uu]"),
        (CAREFUL, {"matcher": "best"}, "option `matcher`"),
        (CAREFUL, {"fail_under": 0.99}, "99"),
        (records(CAREFUL)[:5], {"strict": True}, "notice"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_bad_input_raises_the_one_error(demo, run, options, message):
    with pytest.raises(scry_eval.Error, match=message):
        demo.score(run, **options)


@quiet
def test_couples_of_an_id_and_an_answer_are_one_run(demo):
    couples = [[row["id"], {"issues": row["issues"]}] for row in records(CAREFUL)]
    expected = demo.score(CAREFUL, name="careful").rows()
    for run in (couples, [(id, json.dumps(answer)) for id, answer in couples]):
        assert demo.score(run, name="careful").rows() == expected


@quiet
def test_a_report_survives_pickling(demo):
    report = demo.compare(EAGER, CAREFUL)
    again = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(report))))
    for read in (repr, lambda one: (one.to_dict(), one.rows("issue"), one.export("svg", "recall-by-iou"))):
        assert read(again) == read(report)


def test_a_combined_run_equals_the_commands():
    combined = scry_eval.load("demo").combine([CAREFUL, EAGER], votes=2, top=1)
    written = command("combine", CAREFUL, EAGER, "--dataset=demo", "--votes=2", "--top=1")
    assert combined == [json.loads(line) for line in written.stdout.splitlines()]
    assert max(len(record["issues"]) for record in combined) == 1
