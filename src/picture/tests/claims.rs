//! Things that are easily read wrongly. Each is no finding where it is equal, and a true one where it is not.

use super::drawing::{Drawing, INK, WHITE};
use super::{check, diff_of, list};

const GREY: [u8; 3] = [235; 3];

#[test]
fn an_illustration_is_one_picture_however_sharp_it_is() {
    let sunset = |sun| {
        let sky = list().block([190, 150, 180, 180], [70, 48, 126]);
        sky.disc([280, 240], 80, [131, 64, 155]).disc([280, 240], 60, [228, 98, 138]).disc([280, 240], 40, sun)
    };
    let against_blurred = |sun| diff_of([sunset([255, 195, 130]).pixels(2), sunset(sun).blurred()]).unwrap().findings;
    assert_eq!(against_blurred([255, 195, 130]), []);
    let found = against_blurred([20, 120, 60]);
    assert!(matches!(&found[..], [one] if one.note.starts_with("The picture at the right")), "{found:?}");
}

#[test]
fn a_half_hidden_line_has_no_other_words() {
    let under_sheet =
        |shown: usize| list().text([20, 350], 70..74, INK).block([0, 350 + shown, 390, 110 - shown], GREY);
    check(&under_sheet(10), &under_sheet(8), &[]);
    check(
        &under_sheet(17),
        &under_sheet(9),
        &["Spacing/Layout: More of the element at the left 350 px from the top is hidden in B."],
    );
}

#[test]
fn an_icon_between_words_is_an_icon() {
    let words = list().text([20, 380], [70], INK).text([94, 380], [71], INK);
    let ring = words.clone().block([70, 377, 20, 20], INK).block([73, 380, 14, 14], WHITE);
    check(&ring, &words, &["Missing Content, Icon/Nav: Only A has the icon at the left 377 px from the top."]);
}

#[test]
fn the_corners_of_a_card_that_runs_off_the_screen_are_compared() {
    let card = |radius| list().rounded([20, 380, 350, 200], radius, GREY).text([40, 420], [70, 71], INK);
    check(
        &card(24),
        &card(0),
        &["Shape/Size: The container 380 px from the top has a corner radius of about 0 px in B, not 24."],
    );
}

#[test]
fn a_fill_that_is_gone_and_a_thicker_line_are_named() {
    let tab = |fill| list().block([120, 360, 150, 48], fill).text([170, 377], [900], INK);
    check(
        &tab([200; 3]),
        &tab(WHITE),
        &["Color/Background: The container in the middle 360 px from the top has its fill of #C8C8C8 only in A."],
    );
    let line = |height| list().block([20, 350, 350, height], [150; 3]);
    check(&line(1), &line(2), &["Shape/Size, Separator: The divider 350 px from the top is thicker in B."]);
}

#[test]
fn the_system_bars_are_known_beside_round_corners_and_over_a_line() {
    let phone =
        |clock| Drawing::new(844).text([30, 12], [clock], INK).text([310, 12], [clock + 1], INK).list(70, 0..16);
    let with_corners = phone(500).block([0, 0, 12, 24], INK).block([378, 0, 12, 24], INK);
    check(&with_corners, &phone(600), &[]);
    let lined = phone(500).block([20, 833, 350, 1], [150; 3]);
    check(&lined.clone().block([135, 831, 120, 5], INK), &lined, &[]);
}

#[test]
fn a_text_that_runs_off_the_screen_is_a_finding() {
    let line = |left| list().text([left, 380], 70..73, INK);
    let mut cut = line(275);
    cut.shapes.retain(|([left, _, width, _], _)| left + width <= cut.size[0]);
    let found = diff_of([line(230).pixels(2), cut.pixels(1)]).unwrap().findings;
    assert!(matches!(&found[..], [one] if one.note.ends_with("runs off the side of the screen in B.")), "{found:?}");
}

#[test]
fn a_pale_fill_under_another_tab_is_a_finding() {
    let tabs = |chosen: usize| {
        let bar = list().block([0, 380, 390, 80], [238, 237, 246]).rounded(
            [30 + 130 * chosen, 395, 90, 32],
            16,
            [221, 226, 249],
        );
        (0..3).fold(bar, |bar, tab| bar.text([55 + 130 * tab, 404], [900 + tab as u64], INK))
    };
    let found = diff_of([tabs(0).pixels(2), tabs(1).pixels(1)]).unwrap().findings;
    let claims: Vec<_> =
        found.iter().filter_map(|one| one.note.split_once(" in the bottom bar ")).map(|(_, claim)| claim).collect();
    assert_eq!(claims, ["has its fill of #DDE2F9 only in B.", "has its fill of #DDE2F9 only in A."]);
}

#[test]
fn italics_are_named() {
    let upright = list().text([20, 380], 70..73, INK);
    let mut italic = upright.pixels(4);
    let stride = 3 * italic.size[0];
    for (above_base, row) in italic.samples.chunks_mut(stride).take(4 * 394).rev().take(4 * 14).enumerate() {
        row.rotate_right(3 * (above_base / 4));
    }
    let found = diff_of([italic, upright.pixels(2)]).unwrap().findings;
    assert!(matches!(&found[..], [one] if one.note.ends_with("is italic only in A.")), "{found:?}");
}
