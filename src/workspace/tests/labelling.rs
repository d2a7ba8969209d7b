//! From two folders to a score, with a colleague.

use bytes::Bytes;

use super::data::{Files, file, run};
use super::{Browser, visit};
use crate::analysis::Verdict;
use crate::model::{Accepted, Label, PairEdit, PairLabels, Rect};
use crate::report::Comparable;
use crate::workspace::{BundleForm, DatasetChoice, Event, LabelEvent, Library, TagDraft, View};

/// The pairs that `run` answers, as far as there are so many.
fn screens(pairs: usize) -> Files {
    let picture = |pair, side| (format!("own/{side}/shop__{pair}.png"), Bytes::from_static(b"\x89PNG\r\n\x1a\n"));
    (1..=pairs).flat_map(|pair| ["a", "b"].map(|side| picture(pair, side))).collect()
}

/// Like [`screens`], in the folders `first` and `second`, whose files differ in size.
fn unequal_screens(pairs: usize, [first, second]: [&str; 2]) -> Files {
    let renamed = |(path, bytes): (String, Bytes)| match path.strip_prefix("own/a") {
        Some(name) => (format!("own/{first}{name}"), bytes),
        None => (path.replace("/b/", &format!("/{second}/")), [&bytes[..], b"more"].concat().into()),
    };
    screens(pairs).into_iter().map(renamed).collect()
}

fn with_files(files: Files) -> Browser {
    let mut browser = visit("?dataset=demo");
    browser.drop_files(files);
    browser
}

fn with_screens(pairs: usize) -> Browser {
    with_files(screens(pairs))
}

/// At 0.5 lies what `run` finds.
fn label(at: f64) -> Label {
    Label { tags: vec!["Icon/Nav".into()], boxes: [None, Rect::new([at, at, 0.25, 0.25]).ok()], ..Label::default() }
}

fn reviewing(pair: usize, labels: &[Label]) -> Event {
    let after = PairLabels { labels: labels.to_vec(), is_reviewed: true, ..PairLabels::default() };
    let edit = PairEdit { pair: format!("shop__{pair}"), before: PairLabels::default(), after };
    Event::Label(LabelEvent::Step { edit, is_continued: false })
}

impl Browser {
    /// Pairs, known issues, controls and unreviewed pairs.
    fn counts(&self) -> [usize; 4] {
        let counts = self.page().info().unwrap().counts;
        [counts.pairs, counts.known_issues, counts.controls, counts.unreviewed]
    }

    fn exported(&mut self) -> (String, Bytes) {
        self.act(Event::Bundle(Some(BundleForm::Zip)));
        ("export.zip".into(), self.written.take().into())
    }

    fn caveats(&self) -> String {
        self.page().report().value().unwrap().0.runs[0].standing()
    }
}

#[test]
fn scores_follow_the_labels_and_leave_out_what_is_not_reviewed() {
    let mut browser = with_screens(4);
    browser.drop_files([run("model.jsonl", 1, 1.0)]);
    assert_eq!((browser.counts(), browser.page().headline().unwrap()), ([4, 0, 0, 4], "model –".into()));
    browser.act(reviewing(1, &[label(0.5)]));
    browser.act(reviewing(2, &[label(0.5)]));
    browser.act(reviewing(3, &[]));
    let metrics = browser.page().report().value().unwrap().0.runs[0].metrics;
    assert_eq!((metrics.pairs, metrics.predicted_issues, metrics.controls), (3, 4, 1));
    assert_eq!(browser.caveats(), "own dataset; 1 of 4 pairs not reviewed, so not scored");
    for (event, headline) in [(LabelEvent::Undo, "50.0%"), (LabelEvent::Undo, "100.0%"), (LabelEvent::Redo, "50.0%")] {
        browser.act(Event::Label(event));
        assert_eq!(browser.page().headline().unwrap(), format!("model {headline}"));
    }
    browser.restart();
    assert_eq!((browser.counts(), &browser.page().route().view), ([4, 2, 0, 2], &View::Pair("shop__2".into())));
}

#[test]
fn two_tabs_that_label_one_pair_at_once_lose_nothing() {
    let mut browser = with_screens(1);
    browser.open_tab(&browser.page().url());
    browser.finish();
    browser.send(0, reviewing(1, &[label(0.5)]));
    browser.send(1, reviewing(1, &[label(0.0)]));
    browser.finish();
    assert!(browser.tabs.iter().all(|tab| tab.workspace.info().unwrap().counts.known_issues == 2));
}

#[test]
fn a_run_is_flagged_for_labels_that_were_accepted_from_it_under_any_name() {
    let mut browser = with_screens(4);
    let accepted = Some(Accepted { from: "its old name".into(), key: Accepted::key_of(label(0.5).boxes) });
    browser.act(reviewing(1, &[Label { accepted, ..label(0.5) }, label(0.0)]));
    browser.drop_files([run("source.jsonl", 1, 1.0)]);
    assert!(browser.caveats().ends_with("1 of 2 known issues accepted from its own predictions, which flatters it"));
    browser.act(Event::RemoveRun(browser.page().id_of("source")));
    browser.drop_files([run("other.jsonl", 0, 1.0)]);
    assert!(!browser.caveats().contains("flatters"));
}

#[test]
fn swapping_the_sides_keeps_each_box_on_its_screenshot() {
    let mut browser = with_screens(1);
    browser.act(reviewing(1, &[label(0.5)]));
    browser.act(Event::Label(LabelEvent::Sides { is_swapped: true }));
    assert_eq!(browser.page().dataset().unwrap().pairing.as_ref().unwrap().pairs["shop__1"][0], "b/shop__1.png");
    assert_eq!(browser.page().edited("shop__1").unwrap().labels[0].boxes, [label(0.5).boxes[1], None]);
}

#[test]
fn swapping_the_sides_removes_the_runs_that_it_would_make_wrong() {
    let mut browser = with_screens(4);
    browser.drop_files([run("model.jsonl", 1, 1.0)]);
    browser.act(Event::Label(LabelEvent::Sides { is_swapped: false }));
    assert_eq!(browser.page().runs().len(), 1);
    browser.act(Event::Label(LabelEvent::Sides { is_swapped: true }));
    assert!(browser.page().runs().is_empty() && browser.page().absent_runs().is_empty());
}

#[test]
fn work_with_the_sides_the_other_way_round_is_merged_and_swaps_with_the_rest() {
    let mut theirs = with_files(unequal_screens(3, ["a", "b"]));
    theirs.act(reviewing(1, &[label(0.5)]));
    theirs.act(reviewing(3, &[label(0.0)]));
    theirs.drop_files([run("model.jsonl", 1, 1.0)]);
    let mut ours = with_files(unequal_screens(2, ["a", "b"]));
    ours.act(Event::Label(LabelEvent::Sides { is_swapped: true }));
    ours.drop_files([theirs.exported()]);
    assert_eq!((ours.counts(), ours.page().runs().len()), ([3, 2, 0, 1], 0));
    assert_eq!(ours.page().edited("shop__1").unwrap().labels[0].boxes, [label(0.5).boxes[1], None]);
    ours.act(Event::Label(LabelEvent::Sides { is_swapped: false }));
    assert_eq!(ours.page().info().unwrap().summary.fingerprint, theirs.page().info().unwrap().summary.fingerprint);
}

#[test]
fn a_restored_backup_takes_more_pictures_from_folders_whose_names_say_nothing() {
    let mut first = with_files(unequal_screens(1, ["v1", "v2"]));
    first.act(Event::Label(LabelEvent::Sides { is_swapped: true }));
    first.act(reviewing(1, &[label(0.5)]));
    let mut restored = with_files(vec![first.exported()]);
    restored.drop_files(unequal_screens(2, ["v1", "v2"]));
    assert_eq!((restored.counts(), restored.library.datasets.len()), ([2, 1, 0, 1], 1));
    first.drop_files(unequal_screens(2, ["v1", "v2"]));
    // Both pairs agree, so their sides do.
    first.drop_files([restored.exported()]);
    assert_eq!(first.page().messages().confirmation.as_deref(), Some("Merged into this dataset. It had nothing new."));
}

#[test]
fn a_retaken_screenshot_replaces_only_one_without_labels() {
    let mut browser = with_screens(3);
    browser.act(reviewing(1, &[label(0.5)]));
    let retaken = || screens(3).into_iter().skip(4).chain(unequal_screens(2, ["a", "b"]));
    let left = "Left 1 pair unchanged, whose screenshots differ: `shop__1`.";
    browser.drop_files(retaken());
    assert!(browser.page().messages().confirmation.as_ref().unwrap().contains("new screenshots of 1 pair"));
    browser.drop_files(retaken());
    assert_eq!(browser.page().messages().confirmation, Some(format!("Merged into this dataset. {left}")));
    assert_eq!(browser.counts(), [3, 1, 0, 2]);
}

#[test]
fn a_merge_adds_only_the_tags_of_the_labels_that_it_takes() {
    let (mut ours, mut theirs) = (with_screens(2), with_screens(2));
    let tagged = |tag: &str| [Label { tags: vec![tag.into()], ..label(0.5) }];
    ours.act(tagging("Brand", &[]));
    ours.act(reviewing(1, &tagged("Brand")));
    theirs.act(reviewing(1, &tagged("Typography")));
    theirs.act(reviewing(2, &tagged("Separator")));
    ours.drop_files([theirs.exported()]);
    assert!(ours.page().messages().confirmation.as_ref().unwrap().ends_with("also lists `Separator`."));
    ours.act(Event::Label(LabelEvent::Settle { pair: None, takes_theirs: true }));
    let tags = &ours.page().info().unwrap().offered_tags;
    assert_eq!(tags.iter().map(|tag| &tag.name).collect::<Vec<_>>(), ["Brand", "Separator", "Typography"]);
    assert!(!tags[2].meaning.is_empty());
}

#[test]
fn a_baseline_claims_the_tags_that_came_after_it() {
    let mut browser = with_screens(4);
    let records = String::from_utf8(run("", 1, 1.0).1.into()).unwrap();
    browser
        .drop_files([file("diff.jsonl", &records.replace("{\"id", "{\"scry_eval_baseline\":\"aligned-diff\",\"id"))]);
    browser.act(reviewing(1, &[label(0.5)]));
    browser.act(tagging("Brand", &[("Icon/Nav", "Brand")]));
    assert_eq!(browser.page().headline().unwrap(), "diff 100.0%");
}

#[test]
fn an_export_keeps_what_was_dismissed() {
    let (mut first, after) =
        (with_screens(1), PairLabels { dismissed: vec!["0a".into(), "1b".into()], ..PairLabels::default() });
    let edit = PairEdit { pair: "shop__1".into(), before: PairLabels::default(), after: after.clone() };
    first.act(Event::Label(LabelEvent::Step { edit, is_continued: false }));
    let mut restored = with_files(vec![first.exported()]);
    restored.act(Event::Go(restored.page().route().to(View::Pair("shop__1".into()))));
    assert_eq!(restored.page().pair().value().unwrap().labels, after);
}

#[test]
fn runs_that_come_back_in_an_export_count_once_and_are_no_family() {
    let mut browser = visit("");
    browser.drop_files([run("one.jsonl", 1, 1.0), run("two.jsonl", 2, 1.0), run("other.jsonl", 3, 1.0)]);
    let export = browser.exported();
    browser.act(Event::RemoveRun(browser.page().id_of("other")));
    browser.drop_files([run("other.jsonl", 4, 1.0)]);
    browser.drop_files([export.clone()]);
    let mut names: Vec<_> = browser.page().runs().iter().map(|run| &run.name).collect();
    names.sort();
    assert_eq!(names, ["one", "other", "other (2)", "two"]);
    assert!(with_files(vec![export]).page().possible_series().is_empty());
}

fn tagging(text: &str, successors: &[(&str, &str)]) -> Event {
    let successors = successors.iter().map(|&(old, new)| (old.into(), new.into())).collect();
    Event::Label(LabelEvent::Tags(TagDraft { text: text.into(), successors }))
}

#[test]
fn a_tag_in_use_cannot_be_taken_away_without_a_successor() {
    let mut browser = with_screens(1);
    browser.act(reviewing(1, &[label(0.5)]));
    browser.act(tagging("Brand", &[("Icon/Nav", "Logo")]));
    assert!(browser.page().problems()[0].starts_with("some labels have the tag `Icon/Nav`"));
    browser.act(tagging("Icon/Nav\nBrand: the logo is wrong", &[]));
    assert!(browser.page().info().unwrap().prompt.contains("Tags:\n- Brand: the logo is wrong\n- Icon/Nav\n\n"));
}

#[test]
fn a_renamed_tag_takes_its_labels_along_also_those_in_a_file() {
    let mut theirs = with_screens(3);
    theirs.act(reviewing(1, &[Label { tags: vec!["Icon/Nav".into(), "Typography".into()], ..label(0.5) }]));
    let mut browser = visit("?dataset=demo");
    browser.drop_files([theirs.exported()]);
    browser.act(reviewing(2, &[label(0.0)]));
    browser.act(tagging("Brand\nText", &[("Icon/Nav", "Brand"), ("Typography", "Brand")]));
    assert_eq!(browser.page().label_history(), [false; 2]);
    browser.restart();
    let info = browser.page().info().unwrap();
    assert_eq!((browser.counts(), &info.tags[..], info.offered_tags.len()), ([3, 2, 0, 1], &["Brand".into()][..], 2));
    assert_eq!(browser.page().edited("shop__1").unwrap().labels[0].tags, ["Brand"]);
}

#[test]
fn more_pictures_join_the_dataset_and_only_they_are_stored() {
    let mut browser = with_screens(2);
    browser.act(reviewing(2, &[label(0.5)]));
    browser.drop_files(screens(3).into_iter().chain([file("own/report.html", "<html>")]));
    browser.restart();
    assert_eq!((browser.counts(), browser.library.datasets.len(), browser.files.len()), ([3, 1, 0, 2], 1, 6));
    assert!(browser.page().runs().is_empty());
}

#[test]
fn an_export_opens_whole_in_another_browser() {
    let mut ours = with_screens(4);
    ours.act(reviewing(1, &[label(0.5), label(0.0)]));
    ours.drop_files([run("my model.jsonl", 1, 1.0), run("again.jsonl", 0, 1.0), run("other.jsonl", 2, 1.0)]);
    ours.act(Event::Group(["my model", "again"].map(|name| (ours.page().id_of(name), "mine".to_owned())).into()));
    ours.act(Event::Go(ours.page().route().to(View::Analysis)));
    let mut theirs = visit("?dataset=demo");
    theirs.drop_files([ours.exported()]);
    theirs.restart();
    assert_eq!(theirs.page().route(), ours.page().route());
    assert_eq!(theirs.page().report().value().unwrap().0, ours.page().report().value().unwrap().0);
    assert!(theirs.page().edits().is_some() && theirs.page().info().unwrap().has_screenshots);
}

#[test]
fn a_colleagues_export_is_merged_pair_by_pair() {
    let (mut ours, mut theirs) = (with_screens(3), with_screens(4));
    for (pair, our_place, their_place) in [(1, 0.5, 0.5), (2, 0.5, 0.0)] {
        ours.act(reviewing(pair, &[label(our_place)]));
        theirs.act(reviewing(pair, &[label(their_place)]));
    }
    theirs.act(reviewing(3, &[]));
    theirs.act(reviewing(4, &[label(0.0)]));
    ours.drop_files([theirs.exported()]);
    assert_eq!((ours.counts(), ours.library.datasets.len()), ([4, 3, 1, 0], 1));
    assert!(matches!(ours.page().label_conflicts(), [only] if only.pair == "shop__2"));
    assert_eq!(ours.page().edited("shop__2").unwrap().labels, [label(0.5)]);
    ours.act(Event::Label(LabelEvent::Settle { pair: None, takes_theirs: true }));
    assert_eq!(ours.page().info().unwrap().summary.fingerprint, theirs.page().info().unwrap().summary.fingerprint);
}

#[test]
fn labels_for_other_pictures_of_the_same_names_are_not_merged() {
    let mut theirs = visit("?dataset=demo");
    theirs.drop_files(screens(1).into_iter().map(|(path, bytes)| (path, [&bytes[..], b"other"].concat().into())));
    theirs.act(reviewing(1, &[label(0.5)]));
    let mut ours = with_screens(1);
    ours.drop_files([theirs.exported()]);
    assert_eq!(ours.library.datasets.len(), 2);
    assert!(ours.library.datasets[0].edits.as_ref().unwrap().labels.is_empty());
}

#[test]
fn real_extras_go_into_a_copy_that_is_never_ranked() {
    let mut browser = visit("");
    browser.drop_files([run("model.jsonl", 4, 1.0)]);
    let prompt = browser.page().info().unwrap().prompt.clone();
    browser.act(Event::Go(browser.page().route().to(View::Audit)));
    let (_, extra) = browser.page().judging().value().unwrap().current.clone().unwrap();
    browser.act(Event::Judge(extra, Some(Verdict::Real)));
    browser.act(Event::Label(LabelEvent::AdoptExtras));
    browser.restart();
    assert_eq!((browser.counts(), &browser.page().info().unwrap().prompt), ([4, 5, 0, 0], &prompt));
    assert_eq!(browser.page().report().value().unwrap().0.runs[0].comparable, Comparable::No);
    assert!(browser.caveats().contains("an amended copy of Scrymore/") && browser.caveats().contains("flatters"));
    assert!(!browser.exported().1.windows(7).any(|name| name == b"images/"), "the benchmark's screenshots are linked");
    browser.act(Event::Choose(DatasetChoice::Benchmark));
    assert_eq!(browser.counts(), [4, 4, 0, 0]);
}

/// Users keep their labels. If this fails, fix the reader: never write the fixtures again.
#[test]
fn version_3_and_an_export_of_format_2_open_whole() {
    let mut stored = Browser::default();
    stored.library = Library::parse(include_str!("../../../tests/fixtures/storage-3.json")).unwrap();
    stored.files = stored.library.file_ids().into_iter().map(|id| (id.clone(), screens(1)[0].1.clone())).collect();
    stored.open_tab("?dataset=dropped:");
    stored.finish();
    stored.drop_files([run("model.jsonl", 1, 1.0)]);
    let mut exported = visit("?dataset=demo");
    exported.drop_files([("e.zip".into(), include_bytes!("../../../tests/fixtures/export-format-2.zip")[..].into())]);
    for browser in [stored, exported] {
        assert_eq!((browser.counts(), browser.page().headline().unwrap()), ([4, 2, 0, 3], "model 100.0%".into()));
        assert!(
            browser.caveats().contains("flatters") && browser.page().info().unwrap().prompt.contains("Brand: a logo")
        );
    }
}
