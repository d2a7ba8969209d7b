//! A team's dataset keeps its identity, and a merge loses nothing.

use super::browser::NOW;
use super::data::{Files, file, run};
use super::team::{label, reviewed, screens, tagging, unequal_screens, with_files, with_screens};
use super::{Browser, visit};
use crate::model::{Label, PairLabels};
use crate::workspace::{DatasetChoice, Destination, Event, LabelEvent, RunAction};

#[test]
fn work_with_the_sides_the_other_way_round_is_merged_and_swaps_with_the_rest() {
    let mut theirs = with_files(unequal_screens(3, ["a", "b"]));
    theirs.review(1, &[label(0.5)]);
    theirs.review(3, &[label(0.0)]);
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
    first.review(1, &[label(0.5)]);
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
    browser.review(1, &[label(0.5)]);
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
    ours.review(1, &tagged("Brand"));
    theirs.review(1, &tagged("Typography"));
    theirs.review(2, &tagged("Separator"));
    ours.drop_files([theirs.exported()]);
    assert!(ours.page().confirmation().contains("also lists `Separator`."));
    ours.take_all_of_theirs();
    let tags = &ours.page().info().unwrap().offered_tags;
    assert_eq!(tags.iter().map(|tag| &tag.name).collect::<Vec<_>>(), ["Brand", "Separator", "Typography"]);
    assert!(!tags[2].meaning.is_empty());
}

#[test]
fn runs_that_come_back_in_an_export_count_once_and_are_no_family() {
    let mut browser = visit("");
    browser.drop_files([run("one.jsonl", 1, 1.0), run("two.jsonl", 2, 1.0), run("other.jsonl", 3, 1.0)]);
    let export = browser.exported();
    browser.act(Event::Run(browser.page().id_of("other"), RunAction::Remove));
    browser.drop_files([run("other.jsonl", 4, 1.0)]);
    browser.drop_files([export.clone()]);
    let mut names: Vec<_> = browser.page().runs().iter().map(|run| &run.name).collect();
    names.sort();
    assert_eq!(names, ["one", "other", "other (2)", "two"]);
    assert!(with_files(vec![export]).page().possible_series().is_empty());
}

#[test]
fn more_pictures_join_the_dataset_and_only_they_are_stored() {
    let mut browser = with_screens(2);
    browser.review(2, &[label(0.5)]);
    browser.drop_files(screens(3).into_iter().chain([file("own/report.html", "<html>")]));
    browser.restart();
    assert_eq!((browser.counts(), browser.library.datasets.len(), browser.files.len()), ([3, 1, 0, 2], 1, 6));
    assert!(browser.page().runs().is_empty());
}

#[test]
fn a_colleagues_export_is_merged_pair_by_pair() {
    let (mut ours, mut theirs) = (with_screens(3), with_screens(4));
    for (pair, our_place, their_place) in [(1, 0.5, 0.5), (2, 0.5, 0.0)] {
        ours.review(pair, &[label(our_place)]);
        theirs.review(pair, &[label(their_place)]);
    }
    theirs.review(3, &[]);
    theirs.review(4, &[label(0.0)]);
    ours.drop_files([theirs.exported()]);
    assert_eq!((ours.counts(), ours.library.datasets.len()), ([4, 3, 1, 0], 1));
    assert!(matches!(&ours.conflicts()[..], [only] if only.pair == "shop__2"));
    assert_eq!(ours.page().edited("shop__2").unwrap().labels, [label(0.5)]);
    ours.take_all_of_theirs();
    assert_eq!(ours.page().info().unwrap().summary.fingerprint, theirs.page().info().unwrap().summary.fingerprint);
}

#[test]
fn labels_for_other_pictures_of_the_same_names_are_not_merged() {
    let mut theirs = visit("?dataset=demo");
    theirs.drop_files(screens(1).into_iter().map(|(path, bytes)| (path, [&bytes[..], b"other"].concat().into())));
    theirs.review(1, &[label(0.5)]);
    let mut ours = with_screens(1);
    ours.drop_files([theirs.exported()]);
    ours.act(Event::Place(Destination::NewDataset));
    assert_eq!(ours.library.datasets.len(), 2);
    assert!(ours.library.datasets[0].edits.as_ref().unwrap().labels.is_empty());
}

/// Every B has other content of the same size.
fn rebuilt(pairs: usize) -> Files {
    let other = |(path, bytes): (String, bytes::Bytes)| {
        if path.contains("/b/") { (path, [&bytes[..bytes.len() - 4], b"MORE"].concat().into()) } else { (path, bytes) }
    };
    unequal_screens(pairs, ["a", "b"]).into_iter().map(other).collect()
}

fn with_one_of_two_labelled() -> Browser {
    let mut browser = with_files(unequal_screens(2, ["a", "b"]));
    browser.review(1, &[label(0.5)]);
    browser
}

#[test]
fn grown_folders_that_come_while_another_dataset_is_open_are_asked_about() {
    let outcomes = [
        (Destination::ThatDataset, vec!["own"], [3, 1, 0, 2]),
        (Destination::NewDataset, vec!["own", "own (2)"], [3, 0, 0, 3]),
    ];
    for (destination, labels, counts) in outcomes {
        let mut browser = with_one_of_two_labelled();
        browser.act(Event::Choose(DatasetChoice::Demo));
        browser.restart();
        browser.drop_files(unequal_screens(3, ["a", "b"]).into_iter().chain([run("model.jsonl", 1, 1.0)]));
        let (_, relative) = browser.page().unplaced_drop().unwrap();
        assert_eq!((relative.shared_pairs, relative.dropped_pairs, browser.library.datasets.len()), (2, 3, 1));
        browser.act(Event::Place(destination));
        browser.restart();
        assert_eq!(browser.library.datasets.iter().map(|dataset| &dataset.label).collect::<Vec<_>>(), labels);
        assert_eq!((browser.counts(), browser.page().names()), (counts, vec!["model"]));
        let stored = browser.library.datasets.last().unwrap();
        assert_eq!((stored.counts.unwrap().unreviewed, stored.changed_at()), (counts[3], Some(NOW)));
    }
}

#[test]
fn the_next_build_is_asked_about_and_replaces_no_labelled_screenshot() {
    let mut browser = with_one_of_two_labelled();
    browser.drop_files(rebuilt(2));
    assert!(browser.page().unplaced_drop().is_some());
    browser.act(Event::Place(Destination::ThatDataset));
    assert_eq!(
        browser.page().confirmation(),
        "Merged into this dataset. Took the new screenshots of 1 pair without labels. \
         Left 1 pair unchanged, whose screenshots differ: `shop__1`."
    );
    assert_eq!((browser.counts(), browser.library.datasets.len()), ([2, 1, 0, 1], 1));
}

#[test]
fn labels_on_another_screenshot_of_equal_size_are_left_out() {
    let first_differs = rebuilt(1).into_iter().chain(unequal_screens(2, ["a", "b"]).into_iter().skip(2));
    let mut theirs = with_files(first_differs.collect());
    theirs.review(1, &[label(0.0)]);
    theirs.review(2, &[label(0.0)]);
    let mut ours = with_files(unequal_screens(2, ["a", "b"]));
    ours.drop_files([theirs.exported()]);
    assert!(ours.page().confirmation().contains("Left 1 pair unchanged, whose screenshots differ: `shop__1`."));
    assert_eq!((ours.page().edited("shop__1"), ours.counts()), (None, [2, 1, 0, 1]));
}

#[test]
fn an_unfinished_pair_is_a_conflict_that_outlives_a_reload_and_a_namesake_is_another_run() {
    let [mut ours, mut theirs] = [with_screens(4), with_screens(4)];
    ours.review(1, &[label(0.5)]);
    ours.drop_files([run("run.jsonl", 1, 1.0)]);
    theirs.set_labels(0, 1, PairLabels { is_reviewed: false, ..reviewed(&[label(0.0)]) });
    theirs.drop_files([run("run.jsonl", 0, 1.0)]);
    ours.drop_files([theirs.exported()]);
    ours.restart();
    assert_eq!(ours.page().names(), ["run", "run (2)"]);
    assert!(matches!(&ours.conflicts()[..], [only] if only.after.labels == [label(0.0)]));
    ours.act(Event::Label(LabelEvent::Settle { conflicts: ours.conflicts(), takes_theirs: false }));
    ours.restart();
    assert_eq!((ours.conflicts(), ours.counts()), (vec![], [4, 1, 0, 3]));
}

#[test]
fn a_zip_from_before_or_after_a_rename_conflicts_nowhere() {
    let mut renamed = with_one_of_two_labelled();
    let older = renamed.exported();
    renamed.act(tagging("Brand", &[("Icon/Nav", "Brand")]));
    let mut unchanged = with_one_of_two_labelled();
    unchanged.drop_files([renamed.exported()]);
    renamed.drop_files([older]);
    for browser in [renamed, unchanged] {
        assert_eq!(browser.page().confirmation(), "Merged into this dataset. It had nothing new.");
    }
}
