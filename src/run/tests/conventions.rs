use super::*;
use crate::model::BoxOrder::{Xywh, Xyxy, Yxyx};
use crate::model::BoxScale::{Hundred, One, Pixels, Thousand};
use crate::model::{BoxOrder, BoxScale, Conversion, Side};

fn conversion(box_order: BoxOrder, box_scale: BoxScale) -> Conversion {
    Conversion { box_order, box_scale, box_side: None }
}

fn with_boxes(boxes: &[&str], conversion: Conversion) -> Run {
    let issues: Vec<_> =
        boxes.iter().map(|written| format!(r#"{{"label": "Icon/Nav", "box_b": {written}}}"#)).collect();
    let files = [text_file("run", &format!(r#"{{"id": "$P", "issues": [{}]}}"#, issues.join(",")))];
    let sizes = crate::dataset::ImageSizes::from([((0, Side::B), [1000.0, 2000.0])]);
    one_run("run", &files, &DATASET).unwrap().into_run(
        &LOADED,
        conversion.into(),
        &Measured { sizes, ..Measured::default() },
    )
}

fn questions(run: &Run) -> Vec<Code> {
    codes(run).into_iter().filter(|code| code.questions_boxes()).collect()
}

#[test]
fn another_convention_is_noticed_and_its_conversion_fixes_it() {
    for (written, notices, suggested, right) in [
        ("{x: 10, y: 90, w: 12, h: 7}", vec![Code::BoxScale], (Xywh, Hundred), (Xywh, Hundred)),
        ("{x: 100, y: 900, w: 120, h: 70}", vec![Code::BoxScale], (Xywh, Thousand), (Xywh, Thousand)),
        ("{x: 100, y: 1800, w: 120, h: 140}", vec![Code::BoxScale], (Xywh, Pixels), (Xywh, Pixels)),
        ("[0.1, 0.9, 0.22, 0.97]", vec![Code::BoxOrder], (Xyxy, One), (Xyxy, One)),
        // Only the known issues could tell yxyx from xyxy, and they are never asked.
        ("[900, 100, 970, 220]", vec![Code::BoxScale, Code::BoxOrder], (Xyxy, Thousand), (Yxyx, Thousand)),
    ] {
        let run = with_boxes(&[written], Conversion::default());
        let suggested = Some(conversion(suggested.0, suggested.1));
        assert_eq!((questions(&run), run.suggested_conversion), (notices, suggested), "{written}");

        let run = with_boxes(&[written], conversion(right.0, right.1));
        let overlap = run.answers[0].issues()[0].overlap(&DATASET.pairs[0].known[0]);
        assert_eq!((overlap, questions(&run), run.suggested_conversion), (1.0, vec![], None), "{written}");
    }
}

#[test]
fn what_raises_a_question() {
    let (large, small_corners) = ("{x: 100, y: 900, w: 120, h: 70}", "[0.1, 0.1, 0.2, 0.2]");
    for (boxes, scale, expected) in [
        (vec![BOX, BOX, BOX, BOX, large], One, vec![]),
        (vec!["[0, 0, 1, 1]"; 9], One, vec![]),
        (vec!["{x: 0, y: 0, w: 0, h: 0}", large], Thousand, vec![]),
        (vec![small_corners; 2], One, vec![]),
        (vec![small_corners; 8], One, vec![Code::BoxOrder]),
        (vec!["{x: 0.1, y: 0.9, w: 0.22, h: 0.97}"], One, vec![]),
        (vec!["{x: 0.1, y: 0.9, w: 0.22, h: 0.97}"; 3], One, vec![Code::BoxCorners]),
        (vec![BOX, large], One, vec![]),
        (vec![large], Hundred, vec![Code::BoxScale]),
        (vec![BOX], Thousand, vec![Code::BoxFractions]),
        (vec![BOX, large, large, large, large], Thousand, vec![Code::BoxFractions]),
    ] {
        assert_eq!(questions(&with_boxes(&boxes, conversion(Xywh, scale))), expected, "{boxes:?}");
    }
}

#[test]
fn messages() {
    let runs = [
        with_boxes(&["[900, 100, 970, 220]"], Conversion::default()),
        with_boxes(&["{x: 0.1, y: 0.9, w: 0.22, h: 0.97}"; 3], Conversion::default()),
        with_boxes(&[BOX], conversion(Xywh, Thousand)),
    ];
    insta::assert_snapshot!(runs.each_ref().map(shown).join("\n"));
}

#[test]
fn pixels_measure_only_the_screenshots_with_a_box() {
    let files = [text_file("run", &PLAIN.replace("$ISSUE", r#"{"box_b": {"x": 1, "y": 0, "w": 4, "h": 3.5}}"#))];
    let in_pixels = conversion(Xywh, Pixels).into();
    assert_eq!(
        one_run("run", &files, &DATASET).unwrap().needs(&LOADED, in_pixels, &Measured::default()).sizes,
        [(0, Side::B)]
    );
    let run = study(&[("", &files)], in_pixels, &Fields::default()).unwrap().remove(0);
    assert_eq!(run.answers[0].issues()[0].rect(Side::B).unwrap().xywh(), [0.2, 0.0, 0.8, 0.5]);

    let bare = crate::dataset::tests::annotations();
    let (_, transport) = crate::dataset::tests::shard("good-snappy");
    let input = Input { name: "run".into(), given_name: None, files: files.to_vec() };
    let error =
        pollster::block_on(Study::new(&bare, in_pixels, &Fields::default()).add(input, &transport, drop)).unwrap_err();
    insta::assert_snapshot!(error);
}
