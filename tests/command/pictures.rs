//! `run`: the form and the size in which screenshots are sent.

use base64::Engine;
use image::ImageFormat;
use serde_json::json;

use crate::endpoint::{Call, Endpoint, Reply};
use crate::support::{Desk, screenshot};

/// The format and the size of screenshot B.
fn sent(call: &Call) -> (ImageFormat, u32, u32) {
    let url = call.body["messages"][0]["content"][4]["image_url"]["url"].as_str().unwrap();
    let (start, data) = url.split_once(";base64,").unwrap();
    let bytes = base64::engine::general_purpose::STANDARD.decode(data).unwrap();
    let (format, picture) = (image::guess_format(&bytes).unwrap(), image::load_from_memory(&bytes).unwrap());
    assert_eq!(start, format!("data:{}", format.to_mime_type()));
    (format, picture.width(), picture.height())
}

/// The known issue, in the pixels of the picture that came.
fn answer_in_pixels(call: &Call) -> Reply {
    let (_, width, height) = sent(call);
    let place = json!({ "x": width / 4, "y": height * 3 / 8, "w": width / 2, "h": height / 4 });
    Reply::text(&json!({ "issues": [{ "labels": ["Brand"], "box_b": place }] }).to_string(), "stop")
}

#[test]
fn webp_is_sent_as_png_and_pixels_are_those_of_the_size_sent() {
    for (option, width) in [("", 400), ("--max-side 200", 200)] {
        let (desk, endpoint) = (Desk::with_pairs(1), Endpoint::start(answer_in_pixels));
        desk.write("own/shots/b.png", screenshot(ImageFormat::WebP, 400, true));
        desk.run(&endpoint.arguments(&format!("--box-scale pixels {option}"))).exits(0);
        assert_eq!(sent(&endpoint.calls()[0]), (ImageFormat::Png, width, width / 5));
        assert_eq!(desk.records("run.jsonl")[0]["sent_sizes"], json!([[200, 40], [width, width / 5]]));
        assert_eq!(
            desk.run("score run.jsonl --dataset own --iou 0.99 --format json").scored()["metrics"]["matched_issues"],
            1
        );
    }
}

#[test]
fn a_screenshot_is_scaled_down_only_if_the_server_refuses_it() {
    for (refusal, width) in [
        (Reply::error(400, "The image dimensions exceed max allowed size: 800 pixels"), 800),
        (Reply::error(413, ""), 900),
    ] {
        let endpoint =
            Endpoint::start(move |call| if sent(call).1 > 1000 { refusal.clone() } else { answer_in_pixels(call) });
        let desk = Desk::with_pairs(1);
        desk.write("own/shots/b.png", screenshot(ImageFormat::Png, 1200, true));
        assert_eq!(desk.run(&endpoint.arguments("--box-scale pixels")).scored()["metrics"]["matched_issues"], 1);
        assert_eq!(endpoint.calls().iter().map(|call| sent(call).1).collect::<Vec<_>>(), [1200, width]);
    }
}

#[test]
fn a_model_without_vision_costs_one_request() {
    let endpoint = Endpoint::start(|_| Reply::error(500, "image input is not supported"));
    Desk::with_pairs(9).run(&endpoint.arguments("")).refuses("Use a vision model");
    assert_eq!(endpoint.calls().len(), 1);
}
