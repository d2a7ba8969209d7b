use super::Expected::TheIssue;
use super::*;
use crate::dataset::tests::from_lines;

#[test]
fn ids() {
    for id in [
        r#""pair_id": "$P""#,
        r#""custom_id": "$P", "id": "$Q""#,
        r#""key": "$P""#,
        r#""ID": " ALPHA-Notes__1 ""#,
        r#""pairId": "$P.png""#,
        r#""custom_id": "request-1", "id": "$P""#,
    ] {
        check_record(&format!(r#"{{{id}, "issues": [$ISSUE]}}"#), TheIssue);
    }
}

#[test]
fn a_row_number_never_stands_in_for_an_id() {
    let numbered = from_lines(r#"{"id": 0, "ground_truth_issues": []} {"id": 1, "ground_truth_issues": []}"#).unwrap();
    for text in [
        r#"{"pair_id": "other", "id": 0, "issues": []} {"id": 1.0, "issues": []}"#,
        r#"{"0": {"id": "other", "issues": []}, "1": {"id": 1, "issues": []}}"#,
        r#"{"id": {"0": null, "1": 1}, "issues": {"0": [], "1": []}}"#,
    ] {
        let run = one_run("run", &[file("run", text)], &numbered.dataset).unwrap();
        assert_eq!(run.records.iter().map(|(pair, _)| *pair).collect::<Vec<_>>(), [1], "{text}");
    }
}

#[test]
fn tags() {
    for tags in [
        r#""label": "Icon/Nav""#,
        r#""tags": ["icon_nav"]"#,
        r#""Labels": ["ICON / NAV", "Icon\/Nav", null]"#,
        r#""labels": "['Icon/Nav']""#,
        r#""labels": "Icon/Nav, icon nav;""#,
        r#""labels": "['Icon/Nav' 'Icon/Nav']""#,
        r#""labels": array([np.str_('Icon/Nav')], dtype='<U8')"#,
    ] {
        check_record(&format!(r#"{{"id": "$P", "issues": [{{{tags}, "box_b": $BOX}}]}}"#), TheIssue);
    }
}

#[test]
fn boxes() {
    for (written, notices) in [
        (r#"{"x": "0.25", "y": " 0.5", "w": "0.125", "h": "6.25e-2"}"#, vec![]),
        (r#"{"x": 0.25, "y": 0.5, "width": 0.125, "height": 0.0625}"#, vec![]),
        (r#"{"x1": 0.25, "y1": 0.5, "x2": 0.375, "y2": 0.5625}"#, vec![]),
        (r#"{"xmin": 0.25, "ymin": 0.5, "xmax": 0.375, "ymax": 0.5625}"#, vec![]),
        (r#""{\"x\": 0.25, \"y\": 0.5, \"w\": 0.125, \"h\": 0.0625}""#, vec![]),
        ("{x: .25, y: +0.5, w: np.float64(0.125), h: np.float32(0.0625)}", vec![]),
        ("[0.25, 0.5, 0.125, 0.0625]", vec![Code::ArrayBox]),
        ("[[0.25, 0.5, 0.125, 0.0625]]", vec![Code::ArrayBox]),
        (r#""[0.25   0.5    0.125  0.0625]""#, vec![Code::ArrayBox]),
    ] {
        let run = read(&format!(r#"{{"id": "$P", "issues": [{{"labels": ["Icon/Nav"], "box_a": {written}}}]}}"#));
        let boxes = run.answers[0].issues()[0].boxes.map(|rect| rect.map(crate::model::Rect::xywh));
        assert_eq!((boxes, codes(&run)), ([Some([0.25, 0.5, 0.125, 0.0625]), None], notices), "{written}");
    }
}

#[test]
fn ways_of_writing_no_box() {
    for absent in ["null", "None", "NaN", r#"{"x": null, "y": null}"#, "{}", "[]", r#""""#, r#""null""#] {
        let issue = format!(r#"{{"labels": ["Icon/Nav"], "box_a": {absent}, "box_b": $BOX}}"#);
        check_record(&format!(r#"{{"id": "$P", "issues": [{issue}]}}"#), TheIssue);
    }
}

#[test]
fn notes_and_confidence() {
    let run = read(
        r#"{'id': '$P', 'issues': [{'note': 'It\'s "caf\xe9" \ud83d\ude00 \ud83d # // {', 'confidence': '0.5'}]}"#,
    );
    let issue = &run.answers[0].issues()[0];
    assert_eq!((issue.note.as_deref(), issue.confidence), (Some("It's \"café\" 😀 \u{fffd} # // {"), Some(0.5)));
}

#[test]
fn a_comma_parts_tags_unless_the_dataset_has_it_in_one() {
    let known = r#"{"id": "a", "ground_truth_issues": [{"labels": ["Size, shape"]}, {"labels": "Font, Gap"}]}"#;
    let loaded = from_lines(known).unwrap();
    let text = r#"{"id": "a", "issues": [{"labels": "size,shape"}, {"labels": ["Gap, Font"]}]}"#;
    let run = one_run("run", &[file("run", text)], &loaded.dataset).unwrap().into_run(
        &loaded,
        Convention::default(),
        &Measured::default(),
    );
    for issues in [&loaded.dataset.pairs[0].known, run.answers[0].issues()] {
        let names = issues.iter().map(|issue| issue.tags.iter().map(crate::model::Tag::name).collect::<Vec<_>>());
        assert_eq!(names.collect::<Vec<_>>(), [vec!["Size, shape"], vec!["Font", "Gap"]]);
    }
}

#[test]
fn numpy_parts_the_issues_of_a_cell_by_space() {
    let cell = "[{'labels': array(['Icon/Nav'], dtype=object), 'box_b': None}\n {'labels': array([], dtype=object), 'box_b': None}]";
    assert_eq!(read(&format!("id,issues\n$P,\"{cell}\"")).answers[0].issues().len(), 2);
}
