use super::{FONT, NAV, ROWS};
use crate::model::tests::{Case, DEFAULT, run};
use crate::model::{Benchmark, Code, Cost, Example, Notice, Run};
use crate::report::{Depth, Evaluation, Report};

fn full_report() -> Report {
    let mut case = Case::new(ROWS);
    case.run.cost = Some(Cost { input_tokens_per_pair: Some(1200.0), ..Cost::default() });
    let [message, effect, fix, detail] = ["message", "effect", "fix", "detail"].map(str::to_owned);
    let examples = vec![Example { line: Some(2), pair: Some("bank__2".into()), detail, ..Example::default() }];
    case.run.notices.push(Notice { code: Code::FailedError, message, count: 1, effect, fix, examples });
    let base = run("base", [&[FONT][..], &[NAV], &[], &[], &[], &[]]);
    let samples = ["a", "b"].map(|name| Run { name: name.into(), series: Some("two".into()), ..case.run.clone() });
    let depth = Depth { explain: true, compare: Some(1), ..Depth::default() };
    let benchmark = Benchmark::built_in();
    let series = Evaluation::new(&case.dataset, &samples, DEFAULT, &benchmark).unwrap().report(Depth::default()).series;
    let mut report = Evaluation::new(&case.dataset, [&base, &case.run], DEFAULT, &benchmark).unwrap().report(depth);
    report.runs.reverse();
    Report { series, ..report }
}

/// Other programs read these keys. Adding one is fine; renaming or removing one needs a new `format`.
#[test]
fn the_json_report_keeps_its_shape() {
    let mut report = Report { version: "VERSION".into(), ..full_report() };
    // One of each list shows its shape.
    report.runs.truncate(1);
    report.static_controls.as_mut().unwrap().drain(..2);
    let curves = &mut report.runs[0].explanation.as_mut().unwrap().curves;
    curves.iou.truncate(1);
    curves.confidence.truncate(1);
    curves.top_k.truncate(1);
    insta::assert_snapshot!("report", report.to_json());
}

#[cfg(feature = "web")]
#[test]
fn a_report_survives_the_way_to_the_page() {
    let mut report = Report { comparison: None, static_controls: None, ..full_report() };
    report.runs.iter_mut().for_each(|run| run.explanation = None);
    assert_eq!(postcard::from_bytes::<Report>(&postcard::to_allocvec(&report).unwrap()).unwrap(), report);
}
