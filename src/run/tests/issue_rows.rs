//! Runs with a row for each issue.

use super::*;
use crate::dataset::Loaded;
use crate::model::Benchmark;
use crate::report::{Depth, Evaluation, Export};

#[test]
fn rows_say_what_the_plain_run_says() {
    for text in [
        r#"{"id": "$P", "labels": ["Icon/Nav"], "box_b": $BOX} {"id": "$Q", "labels": [], "box_b": null}"#,
        r#"{"pair_id": "$P", "id": 7, "label": "Icon/Nav", "box_a": null, "box_b.x": 0.1, "box_b.y": 0.9, "box_b.w": 0.12, "box_b.h": 0.07}
           {"pair_id": "$Q", "id": 8, "label": NaN, "box_b.x": NaN}"#,
        "id,labels,box_a,box_a.x,box_b.x,box_b.y,box_b.w,box_b.h\n$P,['Icon/Nav'],,,0.1,0.9,0.12,0.07\n$Q,,,,,,,",
        "id;tag;side;x;y;width;height\n$P;Icon/Nav;B;0.1;0.9;0.12;0.07\n$Q;;;;;;",
        "id; tag; side; x; y; width; height\n$P; Icon/Nav; B; 0,1; 0,9; 0,120; 0,07\n$Q;;;;;;",
    ] {
        let (run, plain) = (read(text), read(PLAIN));
        let [found, expected] = [&run, &plain].map(|run| run.answers.iter().map(outcome).collect::<Vec<_>>());
        assert_eq!((found, codes(&run)), (expected, vec![]), "{text}");
        assert!(run.notices[0].message.ends_with("a pair with no issues cannot be told from a missing one."));
    }
}

#[test]
fn rows_add_up_to_the_limit_of_a_pair() {
    let rows = |count| read(&"{\"id\": \"$P\", \"label\": \"Icon/Nav\", \"box_b\": $BOX}\n".repeat(count));
    assert_eq!((rows(1000).answers[0].issues().len(), codes(&rows(1000))), (1000, vec![]));
    assert_eq!(codes(&rows(1500)), [Code::FailedTooLarge]);
}

#[test]
fn our_own_csv_gives_the_score_that_it_was_made_from() {
    let (demo, benchmark) = (Loaded::demo().unwrap(), Benchmark::built_in());
    let dataset = &demo.dataset;
    let read = |name: &str, text: &str| {
        one_run(name, &[file(name, text)], dataset)
            .map(|run| run.into_run(&demo, Convention::default(), &Measured::default()))
    };
    let export = |runs: &[Run]| {
        let evaluation = Evaluation::new(dataset, runs, benchmark.protocol, &benchmark).unwrap();
        let report = evaluation.report(Depth::default());
        (evaluation.file(Export::IssuesCsv, Depth::default()), report.runs[0].metrics)
    };
    let eager = read("eager", include_str!("../../../www/demo/runs/eager.jsonl")).unwrap();
    let runs = [eager, crate::analysis::Control::Grid.run(dataset)];
    for run in runs.chunks(1) {
        let (csv, metrics) = export(run);
        assert_eq!(export(&[read("again", &csv).unwrap()]).1, metrics);
    }
    let (csv, metrics) = export(&runs[..1]);
    for known in [", known,", ",Known,"] {
        assert_eq!(export(&[read("retyped", &csv.replace(",known,", known)).unwrap()]).1, metrics);
    }
    let fields = Fields::default();
    let both = Submission::read_all("both", &[file("both", export(&runs).0)], dataset, &fields, None).unwrap();
    assert_eq!(both.iter().map(|run| &run.name).collect::<Vec<_>>(), ["eager", "grid"]);
}
