use super::{ELSEWHERE, HIT};
use crate::analysis::{Recipe, combine};
use crate::model::tests::{issues, run};
use crate::model::{Answer, Issue, RecordDetails, Run};

const ANY: Recipe = Recipe { votes: 1, top: None, min_confidence: None };

fn combined(answers: &[&[&str]], recipe: Recipe) -> Answer {
    let runs: Vec<Run> = answers.iter().map(|answer| run("sample", [*answer])).collect();
    let [forward, backward] =
        [Vec::from_iter(&runs), runs.iter().rev().collect()].map(|runs| combine(&runs, recipe).unwrap());
    assert_eq!(forward.answers[0].issues(), backward.answers[0].issues());
    forward.answers[0].clone()
}

#[track_caller]
fn check(answers: &[&[&str]], recipe: Recipe, expected: &[(&str, f64)]) {
    let expected: Vec<Issue> = expected
        .iter()
        .map(|&(issue, confidence)| Issue { confidence: Some(confidence), ..issues(&[issue]).remove(0) })
        .collect();
    assert_eq!(combined(answers, recipe).issues(), expected);
}

#[test]
fn predictions_that_say_the_same_are_one_and_need_their_votes() {
    let answers: [&[&str]; 3] = [&[HIT, ELSEWHERE], &["nav B=0.12,0.2"], &["nav B=0.14,0.2", "font B=0.7,0.2"]];
    check(&answers, Recipe { votes: 2, ..ANY }, &[("nav B=0.12,0.2", 1.0)]);
    assert_eq!(combined(&answers, ANY).issues().len(), 3);
    check(&answers, Recipe { top: Some(1), ..ANY }, &[("nav B=0.12,0.2", 1.0)]);
}

#[test]
fn a_run_votes_once_and_tags_are_never_gathered() {
    check(&[&[HIT, HIT], &[]], Recipe { votes: 2, ..ANY }, &[]);
    check(&[&[HIT, HIT], &[]], ANY, &[(HIT, 0.5)]);
    let tagged = combined(&[&["nav font B=0.1,0.2"], &["nav shape B=0.1,0.2"]], ANY);
    assert!(matches!(tagged.issues(), [only] if only.tags.len() == 2));
}

#[test]
fn a_failed_answer_is_no_vote_for_nothing() {
    check(&[&[HIT], &["failed"], &[HIT]], Recipe { votes: 2, ..ANY }, &[(HIT, 1.0)]);
    assert_eq!(combined(&[&[HIT], &["failed"], &["missing"]], Recipe { votes: 2, ..ANY }).status(), "failed");
    assert_eq!(combined(&[&["missing"], &["missing"]], ANY).status(), "missing");
}

#[test]
fn the_result_states_its_recipe_and_only_a_whole_cost() {
    let costing = |name, usage| Run {
        details: vec![RecordDetails { usage, ..RecordDetails::default() }],
        ..run(name, [&[HIT][..]])
    };
    let runs =
        [costing("b", [Some(100.0), Some(20.0), Some(1.5), None]), costing("a", [Some(50.0), None, Some(2.0), None])];
    let both = combine(&Vec::from_iter(&runs), Recipe { votes: 2, top: Some(5), min_confidence: None }).unwrap();
    assert_eq!(both.recipe.unwrap(), "2 votes of 2 runs (a, b), top 5");
    let plain = combine(&Vec::from_iter(&runs), Recipe { votes: 1, ..ANY }).unwrap().recipe.unwrap();
    assert_eq!([&plain, "2 votes of 2 runs (a, b), top 5"].map(Recipe::plain_vote), [Some([1, 2]), None]);
    assert_eq!(both.details[0].usage, [Some(150.0), None, Some(3.5), None]);
    assert!(combine(&Vec::from_iter(&runs), Recipe { votes: 3, ..ANY }).is_err());
}
