//! `review`.

use std::process::Command;

use image::ImageFormat::{Jpeg, Png};
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageEncoder, Rgb, RgbImage};
use moxcms::{ColorProfile, Layout, TransformOptions};
use serde_json::{Value, json};

use crate::endpoint::{Endpoint, Reply};
use crate::support::{Desk, screenshot};

/// `design/` and `built/`, where `home` has gained a block and `list` is unchanged.
fn with_screens() -> Desk {
    let desk = Desk::new();
    for (path, has_block) in [("design/home", false), ("built/home", true), ("design/list", true), ("built/list", true)]
    {
        desk.write(&format!("{path}.png"), screenshot(Png, 400, has_block));
    }
    desk
}

fn review(desk: &Desk, arguments: &str, status: i32) -> Value {
    serde_json::from_str(&desk.run(&format!("review {arguments} --format json")).exits(status).stdout).unwrap()
}

#[test]
fn two_pictures_two_folders_and_one_folder_give_the_same_finding() {
    let desk = with_screens();
    desk.write("both/home-expected.png", screenshot(Png, 400, false));
    desk.write("both/home-actual.png", screenshot(Png, 400, true));
    let pair = review(&desk, "design/home.png built/home.png", 1)["pairs"][0].clone();
    assert_eq!((&pair["id"], &pair["issues"][0]["note"]), (&json!("home"), &json!("Only B has this container.")));
    assert_eq!(pair["issues"][0]["pixels_b"], json!({ "x": 98, "y": 28, "w": 204, "h": 24 }));
    assert_eq!(review(&desk, "design built", 1)["pairs"][0], pair);
    assert_eq!(review(&desk, "both", 1)["pairs"][0], pair);
    desk.run("review design/list.png built/list.png").exits(0);
    desk.run("review design/list.png").refuses("one picture is no pair");
    desk.run("review design built/list.png").refuses("two pictures, or two folders");
}

#[test]
fn a_screenshot_that_is_alone_or_cut_short_never_passes() {
    let desk = with_screens();
    let jpeg = screenshot(Jpeg, 800, true);
    desk.write("built/home.png", &jpeg[..jpeg.len() * 3 / 4]);
    desk.write("built/new.png", screenshot(Png, 400, true));
    let pairs = review(&desk, "design built", 2)["pairs"].clone();
    let failures: Vec<&str> =
        pairs.as_array().unwrap().iter().map(|pair| pair["failure"].as_str().unwrap_or_default()).collect();
    assert!(
        matches!(failures[..], [alone, cut, ""] if alone.contains("no partner") && cut.contains("screenshot B")),
        "{failures:?}"
    );
}

#[test]
fn colours_are_read_as_a_browser_shows_them() {
    let desk = Desk::new();
    let screen = |colour: [u8; 3]| {
        RgbImage::from_fn(390, 120, |x, y| {
            Rgb(if (20..370).contains(&x) && (30..80).contains(&y) { colour } else { [255; 3] })
        })
    };
    let red = [229, 57, 43];
    screen(red).save(desk.path("srgb.png")).unwrap();

    let (p3, mut in_p3, mut file) = (ColorProfile::new_display_p3(), [0; 3], Vec::new());
    let transform =
        ColorProfile::new_srgb().create_transform_8bit(Layout::Rgb, &p3, Layout::Rgb, TransformOptions::default());
    transform.unwrap().transform(&red, &mut in_p3).unwrap();
    let mut encoder = PngEncoder::new(&mut file);
    encoder.set_icc_profile(p3.encode().unwrap()).unwrap();
    DynamicImage::from(screen(in_p3)).write_with_encoder(encoder).unwrap();
    desk.write("p3.png", file);
    desk.run("review srgb.png p3.png").exits(0);

    // The same red in linear light, and a `gAMA` chunk of 1 after the header.
    screen([200, 10, 6]).save(desk.path("linear.png")).unwrap();
    desk.run("review srgb.png linear.png").exits(1);
    let mut file = std::fs::read(desk.path("linear.png")).unwrap();
    file.splice(33..33, *b"\0\0\0\x04gAMA\0\x01\x86\xa0\x31\xe8\x96\x5f");
    desk.write("linear.png", file);
    desk.run("review srgb.png linear.png").exits(0);
}

#[test]
fn the_output_folder_has_a_picture_for_each_pair_and_a_run_and_may_lie_among_the_screenshots() {
    let desk = with_screens();
    for _ in 0..2 {
        desk.run("review design built --out built/out").exits(1);
        assert_eq!(desk.list("built/out"), ["home.review.png", "list.review.png", "review.jsonl"]);
    }
    assert_eq!(image::open(desk.path("built/out/home.review.png")).unwrap().width(), 2 * 400 + 3 * 28);
    assert_eq!(desk.records("built/out/review.jsonl")[0]["issues"].as_array().unwrap().len(), 1);
}

#[test]
fn a_model_gets_the_request_with_which_it_was_measured_and_is_not_asked_twice() {
    let (desk, endpoint) = (Desk::with_pairs(1), Endpoint::right());
    desk.run(&endpoint.arguments("--schema --max-tokens 900")).exits(0);
    let model =
        format!("--base-url {}/v1 --model m --schema --max-tokens 900 --dataset own --out out", endpoint.origin);
    for _ in 0..2 {
        let pair = &review(&desk, &format!("own/shots/a.png own/shots/b.png {model}"), 1)["pairs"][0];
        assert_eq!(pair["issues"][0]["labels"], json!(["Brand"]));
    }
    let calls = endpoint.calls();
    assert_eq!((calls.len(), &calls[1].body), (2, &calls[0].body));
}

#[test]
fn a_model_that_gives_no_answer_reviews_nothing() {
    for reply in [Reply::text("They look fine to me.", "stop"), Reply::error(401, "no key")] {
        let (desk, endpoint) = (with_screens(), Endpoint::start(move |_| reply.clone()));
        let pairs =
            review(&desk, &format!("design built --base-url {}/v1 --model m", endpoint.origin), 2)["pairs"].clone();
        assert!(pairs.as_array().unwrap().iter().all(|pair| pair["failure"].is_string()), "{pairs}");
    }
}

#[test]
fn run_counts_and_shows_the_answers_on_pairs_that_are_not_reviewed() {
    let (desk, endpoint) = (with_screens(), Endpoint::right_after(1, |_| Reply::text("Sorry", "stop")));
    for (from, to) in [("design", "own/a"), ("built", "own/b")] {
        std::fs::create_dir_all(desk.path("own")).unwrap();
        std::fs::rename(desk.path(from), desk.path(to)).unwrap();
    }
    let printed = desk.run(&endpoint.arguments("").replace("json ", "table ")).exits(0).says("failed_no_json").stdout;
    for words in ["1 finding on 1 pair that is not reviewed", "1 answered, 1 failed", "1. Brand"] {
        assert!(printed.contains(words), "{printed}");
    }
    let rows = desk.run("score run.jsonl --dataset own --format csv-issues").exits(0).stdout;
    assert_eq!(rows.matches("predicted,1,not_reviewed").count(), 1, "{rows}");
}

/// The `run:` steps of the manual's workflow, as far as they need nothing but the command.
#[cfg(unix)]
#[test]
fn the_workflow_of_the_manual_fails_only_on_what_a_change_adds() {
    let manual = include_str!("../../docs/reviewing.md");
    let step =
        manual.split("- name: Review the screens\n        run: |\n").nth(1).unwrap().split("      - ").next().unwrap();
    let desk = with_screens();
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_scry-eval")).parent().unwrap();
    let run_step = || {
        let mut shell = Command::new("bash");
        shell.args(["-e", "-c", step]).current_dir(desk.path("")).env("GITHUB_STEP_SUMMARY", "summary.md");
        shell
            .env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()))
            .output()
            .unwrap()
            .status
            .code()
    };
    desk.write("accepted.json", review(&desk, "design built", 1).to_string());
    assert_eq!(run_step(), Some(0));
    desk.write("design/list.png", screenshot(Png, 400, false));
    assert_eq!(run_step(), Some(1));
    assert!(desk.read("summary.md").contains("1 new finding on 1 of 2 pairs"), "{}", desk.read("summary.md"));
}
