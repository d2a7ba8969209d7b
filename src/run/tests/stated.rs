//! Conventions that records or flags state, and plain records that pass a conversion on.

use super::*;
use crate::model::{BoxOrder, BoxScale, BoxSide, Side};
use crate::run::plain_records;

const GEMINI: &str = r#"{"id": "$P", $STATED "issues": [{"label": "Icon/Nav", "box_2d": [900, 100, 970, 220]}]}"#;
const AS_QWEN: Convention =
    Convention { box_order: Some(BoxOrder::Xyxy), box_scale: Some(BoxScale::Hundred), box_side: Some(BoxSide::A) };

fn gemini(stated: &str, flags: Convention) -> Run {
    read_files(&[text_file("run", &GEMINI.replace("$STATED", stated))], flags).unwrap()
}

fn overlap(run: &Run) -> f64 {
    run.answers[0].issues()[0].overlap(&DATASET.pairs[0].known[0])
}

#[test]
fn a_record_comes_before_the_flags() {
    for scale in ["1000", "\"1000\"", "1000.0"] {
        let run = gemini(&format!(r#""box_order": "yxyx", "box_scale": {scale}, "box_side": "B","#), AS_QWEN);
        assert_eq!((overlap(&run), codes(&run), run.is_in_doubt), (1.0, vec![], false));
        assert_eq!(run.converted_from, ["thousandths, yxyx, on B"]);
    }
}

#[test]
fn flags_fill_in_what_a_record_leaves_open() {
    for (box_side, expected) in
        [(BoxSide::A, [true, false]), (BoxSide::B, [false, true]), (BoxSide::Both, [true, true])]
    {
        let run = gemini(r#""box_scale": 1000,"#, Convention { box_side: Some(box_side), ..AS_QWEN });
        assert_eq!(Side::BOTH.map(|side| run.answers[0].issues()[0].rect(side).is_some()), expected);
    }
    assert!(gemini("", Convention::default()).is_in_doubt);
}

#[test]
fn a_stated_order_raises_no_notice_even_if_it_is_the_default() {
    let files =
        [text_file("run", &PLAIN.replace("$ISSUE", r#"{"label": "Icon/Nav", "box_b": [0.1, 0.9, 0.12, 0.07]}"#))];
    let notices = |box_order| codes(&read_files(&files, Convention { box_order, ..Convention::default() }).unwrap());
    assert_eq!([None, Some(BoxOrder::Xywh)].map(notices), [vec![Code::ArrayBox], vec![]]);
}

#[test]
fn an_unknown_convention_is_named_and_never_ignored() {
    let error = refusal(&[text_file("run", &GEMINI.replace("$STATED", r#""box_order": "cxcywh","#))]);
    assert!(error.contains("`box_order` is `cxcywh`: expected one of xywh, xyxy, yxyx"), "{error}");
}

#[test]
fn plain_records_give_the_same_run_under_any_flags() {
    let failures = r#"{"id": "$Q", "response": "{\"issues\": [", "finish_reason": "length"}"#;
    for stated in [r#""box_order": "yxyx", "box_scale": 1000, "box_side": "b","#, ""] {
        let run = read(&format!("{}\n{failures}", GEMINI.replace("$STATED", stated)));
        let again = read_files(&[file("run", plain_records(&run, &DATASET))], AS_QWEN).unwrap();
        let [found, expected] = [&again, &run].map(|run| run.answers.iter().map(outcome).collect::<Vec<_>>());
        assert_eq!((found, &again.converted_from, again.is_in_doubt), (expected, &run.converted_from, run.is_in_doubt));
    }
}

#[test]
fn an_object_around_the_records_states_for_all_of_them() {
    let (stated, issues) = (
        r#""box_order": "yxyx", "box_scale": 1000, "box_side": "b""#,
        r#"[{"label": "Icon/Nav", "box_2d": [900, 100, 970, 220]}]"#,
    );
    for records in [format!(r#""$P": {issues}"#), format!(r#""predictions": [{{"id": "$P", "issues": {issues}}}]"#)] {
        assert_eq!(overlap(&read(&format!("{{{stated}, {records}}}"))), 1.0);
    }
}
