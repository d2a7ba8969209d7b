mod claims;
mod drawing;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use self::drawing::{Drawing, INK, RED, WHITE};
use super::*;
use crate::analysis::Random;
use crate::model::Side;

fn diff_of(mut pair: [Pixels; 2]) -> Option<Diff> {
    diff(&mut pair, Options::default())
}

fn compared(a: &Drawing, b: &Drawing) -> Diff {
    diff_of([a.pixels(2), b.pixels(1)]).expect("they are one screen")
}

#[track_caller]
fn check(a: &Drawing, b: &Drawing, expected: &[&str]) {
    let found: Vec<String> =
        compared(a, b).findings.iter().map(|one| format!("{}: {}", one.tags.join(", "), one.note)).collect();
    assert_eq!(found, expected);
}

fn list() -> Drawing {
    Drawing::new(460).list(70, 0..6)
}

#[test]
fn drift_and_a_wider_phone_are_no_difference() {
    check(&list(), &Drawing::new(500).list(73, 0..3).list(210, 3..6), &[]);
    check(&list(), &Drawing { size: [430, 500], ..list() }, &[]);
}

#[test]
fn a_finding_names_its_kind_and_gives_a_measurement() {
    let green = [0x18, 0x80, 0x38];
    check(
        &list().button(350, RED),
        &list().button(350, green),
        &["Color/Background: The button 350 px from the top is #E5392B in A and #188038 in B."],
    );
    check(
        &list(),
        &Drawing::new(460).list(70, 0..3).list(232, 3..6),
        &["Spacing/Layout: The gap above the text at the left 202 px from the top is 60 px in B, not 30."],
    );
    let icon = list().block([340, 112, 20, 4], INK).block([348, 104, 4, 20], INK);
    check(&icon, &list(), &["Missing Content, Icon/Nav: Only A has the icon at the right 104 px from the top."]);
    check(&list(), &icon, &["Extra Element, Icon/Nav: Only B has the icon at the right 104 px from the top."]);
    check(
        &list().text([200, 114], [70, 71], INK),
        &list().text([200, 114], [70, 75], INK),
        &["Typography: The second of two texts 114 px from the top has other words or letters in B."],
    );
}

#[test]
fn one_word_of_another_colour_is_a_finding() {
    let line = |colour| {
        let mut drawing = list().text([20, 380], 70..75, INK);
        let start = list().text([20, 380], 70..74, INK).shapes.len();
        drawing.shapes[start..].iter_mut().for_each(|shape| shape.1 = colour);
        drawing
    };
    let blue = [0x10, 0x70, 0xf0];
    check(&line(blue), &line(blue), &[]);
    for [a, b] in [[blue, RED], [INK, blue]] {
        let findings = compared(&line(a), &line(b)).findings;
        assert!(matches!(&findings[..], [only] if only.tags[0] == "Color/Background"), "{findings:?}");
    }
}

#[test]
fn a_difference_that_repeats_down_a_list_is_one_finding() {
    let divided = (0..5).fold(list(), |drawing, row| drawing.block([20, 98 + 44 * row, 350, 1], [200; 3]));
    check(
        &list(),
        &divided,
        &["Extra Element, Separator: Only B has the divider 98 px from the top. The box holds 4 more like it."],
    );
}

#[test]
fn the_status_bar_and_what_a_shorter_phone_hides_are_stated_exemptions() {
    let phone = |height, clock| {
        Drawing::new(height).text([20, 12], [clock], INK).text([320, 12], [clock + 1], INK).list(70, 0..17)
    };
    let (a, b) = (phone(844, 500), phone(700, 600));
    let Diff { alignment, findings, not_compared, .. } = compared(&a, &b);
    assert_eq!(findings, []);
    assert!((0.1..0.15).contains(&not_compared), "{not_compared}");
    assert!(
        alignment.is_in_bars(Side::A, a.rect([20, 12, 40, 14]))
            && !alignment.is_in_bars(Side::A, a.rect([20, 70, 40, 14]))
    );
}

#[test]
fn a_screen_that_is_cropped_or_goes_on_or_has_slid_is_one_finding() {
    let short = Drawing::new(190).list(70, 0..3);
    check(&list(), &short, &["Missing Content: A goes on where B ends, with 3 elements more."]);
    check(&short, &list(), &["Extra Element: B goes on where A ends, with 3 elements more."]);
    let slid = Drawing::new(460).list(10, 2..6);
    check(&list(), &slid, &["Missing Content: A has 2 elements above the place where B begins."]);
}

#[test]
fn an_icon_or_a_field_that_has_moved_is_found() {
    let icon = |left: usize| list().block([left, 112, 20, 4], INK).block([left + 8, 104, 4, 20], INK);
    check(
        &icon(340),
        &icon(325),
        &["Spacing/Layout: The icon at the right 104 px from the top lies 15 px further left in B."],
    );
    let row = |left| {
        list().block([left, 350, 290, 48], [225; 3]).text([left + 16, 367], [900], INK).block([334, 354, 40, 40], RED)
    };
    let found = compared(&row(16), &row(28)).findings;
    assert!(matches!(&found[..], [one] if one.note.contains("lies 12 px further right in B")), "{found:?}");
}

#[test]
fn a_small_difference_lowers_the_closeness_and_is_listed_only_on_request() {
    let lower = |by: usize, least_confidence| {
        let b = Drawing::new(460).list(70, 0..3).list(202 + by, 3..6);
        diff(&mut [list().pixels(1), b.pixels(1)], Options { width: None, least_confidence }).unwrap()
    };
    let [equal, near, far] = [0, 5, 30].map(|by| lower(by, LEAST_CONFIDENCE));
    assert_eq!([&equal, &near, &far].map(|diff| (diff.findings.len(), diff.near_misses)), [(0, 0), (0, 1), (1, 0)]);
    assert!(equal.closeness == 1.0 && near.closeness < 1.0 && far.closeness < near.closeness);
    let asked = lower(5, 0.05);
    assert!(
        matches!(&asked.findings[..], [one] if one.note.ends_with("is 35 px in B, not 30.")),
        "{:?}",
        asked.findings
    );
    assert_eq!(asked.closeness, near.closeness);
}

#[test]
fn a_small_difference_in_every_row_adds_up() {
    let rows =
        |pitch: usize| (0..8).fold(Drawing::new(560), |drawing, n| drawing.list(70 + pitch * n as usize, n..n + 1));
    let found = compared(&rows(44), &rows(52)).findings;
    assert!(matches!(&found[..], [one] if one.note.contains("is 38 px in B, not 30")), "{found:?}");
}

#[test]
fn lengths_are_in_the_stated_width() {
    let b = Drawing::new(460).list(70, 0..3).list(232, 3..6);
    let found = diff(&mut [list().pixels(2), b.pixels(2)], Options { width: Some(312), ..Options::default() }).unwrap();
    assert!(found.findings[0].note.ends_with("is 48 px in B, not 24."), "{:?}", found.findings);
}

#[test]
fn a_paragraph_that_breaks_elsewhere_is_matched_in_stretches() {
    let paragraph = |cut| list().text([20, 350], 100..cut, INK).text([20, 370], cut..110, INK);
    let (a, b) = (paragraph(106), paragraph(104));
    // All else is a copy, so the breaks stand out.
    check(
        &a,
        &b,
        &[
            "Spacing/Layout, Typography: The text at the left 350 px from the top wraps or is cut short at other words in B.",
        ],
    );
    let is_on_line = |rect: Rect, top: f64| (rect.xywh()[1] * 460.0 - top).abs() < 3.0;
    assert!(compared(&a, &b).alignment.matches().any(|[a, b]| is_on_line(a, 350.0) && is_on_line(b, 370.0)));
}

#[test]
fn a_box_on_a_part_of_an_element_follows_that_element() {
    let (a, b) = (list().button(350, RED), list().button(390, RED));
    let found = compared(&a, &b).alignment.counterpart(Side::A, a.rect([30, 380, 60, 14])).unwrap();
    let off =
        found.xywh().into_iter().zip(b.rect([30, 420, 60, 14]).xywh()).map(|(found, wanted)| (found - wanted).abs());
    assert!(off.fold(0.0, f64::max) < 0.005, "{found:?}");
}

#[test]
fn another_theme_is_matched_and_is_one_finding() {
    let mut dark = Drawing { ground: [16; 3], ..list() };
    dark.shapes.iter_mut().for_each(|shape| shape.1 = [235; 3]);
    check(&list(), &dark, &["Color/Background: The background is #FFFFFF in A and #101010 in B."]);
}

#[test]
fn a_box_follows_its_element_whole_and_has_no_counterpart_without_a_match() {
    let (a, b) =
        (Drawing::new(2800).list(70, 0..60), Drawing::new(3500).list(70, 0..20).button(1200, RED).list(1650, 20..60));
    let alignment = compared(&a, &b).alignment;
    let drawn = alignment.element_at(Side::A, [0.1, (70.0 + 44.0 * 50.0 + 7.0) / 2800.0]).unwrap();
    let there = alignment.counterpart(Side::A, drawn).unwrap();
    assert!((there.xywh()[1] * 3500.0 - (1650.0 + 44.0 * 30.0)).abs() < 4.0);
    let [on_a, on_b] = [(Side::A, drawn), (Side::B, there)].map(|(side, rect)| alignment.overlaid(side, rect));
    assert!(on_a.iter().zip(on_b).all(|(a, b)| (a - b).abs() < 0.004), "{on_a:?} {on_b:?}");
    assert_eq!(alignment.counterpart(Side::B, b.rect([16, 1196, 358, 56])), None);
}

#[test]
fn different_screens_have_no_diff() {
    let other = (0..6).fold(Drawing::new(460), |drawing, n| drawing.block([60 + n * 40, 20 + n * 70, 30, 30], INK));
    assert_eq!(diff_of([list().pixels(1), other.pixels(1)]), None);
    assert_eq!(diff_of([list().pixels(1), Drawing::new(460).pixels(1)]), None);
}

#[test]
fn white_text_on_transparency_is_seen() {
    let clear = |drawing: Drawing| {
        let Pixels { samples, size, .. } = drawing.pixels(1);
        let samples =
            samples.chunks(3).flat_map(|pixel| [255, 255, 255, if pixel == WHITE { 0 } else { 255 }]).collect();
        Pixels::new(samples, size.map(|length| length as u32)).unwrap()
    };
    let found = diff_of([clear(list().text([200, 114], [70], INK)), clear(list())]).unwrap().findings;
    assert_eq!(
        found.iter().map(|one| one.note.as_str()).collect::<Vec<_>>(),
        ["Only A has the second of two texts 114 px from the top."]
    );
}

#[test]
fn a_picture_past_the_limit_or_without_pixels_is_refused() {
    assert!(check_size([8000, 5000]).is_ok());
    assert!(check_size([8000, 5001]).is_err() && check_size([1, 40_000]).is_err());
    assert!(Pixels::new(Vec::new(), [0, 5]).is_err() && Pixels::new(vec![0; 5], [2, 2]).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_picture_equals_itself_and_can_be_compared(
        sizes in [(40..500_usize, 1..120_usize), (40..500_usize, 1..120_usize)],
        seed: u64,
    ) {
        let mut random = Random::new(seed);
        let [a, b] = sizes.map(|(width, height)| {
            let mut shape = |_| {
                let (left, top) = (random.below(width), random.below(height));
                let most = [4, 20, 400][random.below(3)];
                let place = [left, top, 1 + random.below(most.min(width - left)), 1 + random.below(most)];
                (place, [random.below(256) as u8; 3])
            };
            Drawing { size: [width, height], ground: WHITE, shapes: (0..25).map(&mut shape).collect() }
        });
        prop_assert_eq!(diff_of([a.pixels(1), a.pixels(1)]).map(|diff| diff.findings), Some(Vec::new()));
        if let Some(Diff { alignment, findings, .. }) = diff_of([a.pixels(1), b.pixels(1)]) {
            prop_assert!(findings.iter().all(|found| found.boxes != [None; 2] && (1..=2).contains(&found.tags.len())));
            prop_assert!(alignment.overlaid_height() > 0.0);
        }
    }
}
