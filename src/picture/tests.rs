use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::differences::Difference;
use super::*;
use crate::analysis::Random;
use crate::model::{Rect, Side};

/// Left, top, width and height in points, and a seed that chooses its letters.
type Word = ([usize; 4], u64);

const WHITE: [u8; 3] = [255; 3];

/// A screen at `scale` pixels a point. A word is a row of strokes of random heights.
fn screen(height: usize, scale: usize, ground: [u8; 3], words: &[Word]) -> Picture {
    let width = WIDTH * scale;
    let mut samples = vec![ground; width * height * scale];
    for &([left, top, w, h], seed) in words {
        let mut random = Random::new(seed);
        for stroke in (left..left + w).step_by(4) {
            let (from, to) = (top + random.below(h / 2), top + h - random.below(h / 2));
            for y in from * scale..to * scale {
                samples[y * width + stroke * scale..][..2 * scale].fill(ground.map(|value| value ^ 0xe0));
            }
        }
    }
    Picture::new(&Pixels::new(samples.as_flattened(), [width as u32, (height * scale) as u32]).unwrap())
}

/// Two words on each of `lines` lines, 60 points apart.
fn list(lines: usize) -> Vec<Word> {
    let line = |n: usize| [[20, 30 + 60 * n, 60 + n * 37 % 120, 16], [300, 30 + 60 * n, 20 + n * 13 % 50, 16]];
    (0..lines).flat_map(line).zip(1..).collect()
}

fn lowered(words: &[Word], from: usize, by: usize) -> Vec<Word> {
    words.iter().map(|&([x, y, w, h], seed)| ([x, if y >= from { y + by } else { y }, w, h], seed)).collect()
}

fn notes(a: &Picture, b: &Picture) -> Vec<String> {
    differences(a, b).into_iter().map(|difference| difference.note).collect()
}

fn rect([x, y, w, h]: [usize; 4], height: usize) -> Rect {
    let (across, down) = (|x: usize| x as f64 / WIDTH as f64, |y: usize| y as f64 / height as f64);
    Rect::new([across(x), down(y), across(w), down(h)]).unwrap()
}

#[test]
fn drift_and_another_resolution_are_no_difference() {
    let mut drifted = lowered(&lowered(&list(8), 200, 6), 380, 5);
    drifted[4..10].iter_mut().for_each(|word| word.0[0] += 3);
    assert_eq!(notes(&screen(520, 3, WHITE, &list(8)), &screen(600, 1, WHITE, &drifted)), [""; 0]);
}

#[test]
fn a_changed_word_has_its_own_box_on_each_side_on_light_and_dark() {
    for ground in [WHITE, [16, 18, 24]] {
        let mut changed = lowered(&list(8), 100, 7);
        changed[8].1 = 99;
        let found = differences(&screen(520, 2, ground, &list(8)), &screen(700, 1, ground, &changed));
        let [Difference { boxes: [Some(a), Some(b)], .. }] = found[..] else { panic!("{found:?}") };
        assert!(a.iou(rect(list(8)[8].0, 520)) > 0.7 && b.iou(rect(changed[8].0, 700)) > 0.7, "{found:?}");
    }
}

#[test]
fn a_gap_that_grows_is_one_difference() {
    let (a, b) = (screen(520, 1, WHITE, &list(8)), screen(540, 1, WHITE, &lowered(&list(8), 200, 20)));
    assert_eq!(notes(&a, &b), ["This gap is 20 points larger in B."]);
    assert_eq!(notes(&b, &a), ["This gap is 20 points smaller in B."]);
}

#[test]
fn what_one_side_lacks_is_boxed_on_the_other_and_the_rest_still_aligns() {
    let mut longer = lowered(&list(80), 2000, 900);
    longer.push(([100, 2300, 200, 60], 7));
    let (a, b) = (screen(4900, 1, WHITE, &list(80)), screen(5800, 1, WHITE, &longer));
    let found = differences(&a, &b);
    let [Difference { boxes: [None, Some(added)], .. }] = found[..] else { panic!("{found:?}") };
    assert!(added.iou(rect([100, 2300, 200, 60], 5800)) > 0.8);
    let there = Alignment::new(&a, &b).unwrap().counterpart(Side::A, rect(list(80)[140].0, 4900)).unwrap();
    assert!(there.iou(rect(longer[140].0, 5800)) > 0.95);
}

#[test]
fn a_faint_change_counts_over_a_large_area() {
    let (grey, pink) = (screen(300, 1, [240, 240, 240], &list(4)), screen(300, 1, [247, 238, 240], &list(4)));
    assert_eq!(notes(&grey, &pink), ["The colour of this area differs slightly."]);
    assert_eq!(notes(&grey, &screen(300, 1, [241, 240, 241], &list(4))), [""; 0]);
}

#[test]
fn unrelated_screens_have_no_alignment() {
    let other: Vec<Word> = (0..6).map(|n| ([60 + n * 20, 20 + n * 83, 200, 40], 500 + n as u64)).collect();
    let (a, b) = (screen(520, 1, WHITE, &list(8)), screen(520, 1, WHITE, &other));
    assert_eq!(Alignment::new(&a, &b), None);
    assert_eq!(notes(&a, &b), ["The screenshots have nothing in common."]);
}

#[test]
fn a_picture_past_the_limit_or_without_pixels_is_refused() {
    assert!(check_size([8000, 5000]).is_ok());
    assert!(check_size([8000, 5001]).is_err() && check_size([1, 40_000]).is_err());
    assert!(Pixels::new(&[], [0, 5]).is_err() && Pixels::new(&[0; 5], [2, 2]).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn bands_cover_any_two_pictures(heights in [1..24_usize, 1..24_usize], width in prop::sample::select(vec![20_usize, 64, 900]), seed: u64) {
        let mut random = Random::new(seed);
        let shades: Vec<u8> = (0..width).map(|_| random.below(256) as u8).collect();
        let [a, b] = heights.map(|height| {
            let rows: Vec<usize> = (0..height).map(|_| random.below(3)).collect();
            let samples: Vec<[u8; 3]> = rows.iter().flat_map(|&row| shades.iter().map(move |&shade| [shade >> row; 3])).collect();
            Picture::new(&Pixels::new(samples.as_flattened(), [width as u32, height as u32]).unwrap())
        });
        prop_assert!(differences(&a, &a).is_empty());
        prop_assert!(differences(&a, &b).iter().all(|found| found.boxes != [None; 2]));
        if let Some(alignment) = Alignment::new(&a, &b) {
            let mut top = [0; 2];
            for band in &alignment.bands {
                prop_assert_eq!(band.top, top);
                top = Side::BOTH.map(|side| band.bottom(side));
            }
            prop_assert_eq!(top, [a.height(), b.height()]);
            prop_assert!((alignment.fraction_at(Side::B, alignment.overlaid(Side::B, 0.3)) - 0.3).abs() < 1e-9);
        }
    }
}
