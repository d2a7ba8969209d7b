use super::*;
use crate::model::Vocabulary;

fn issue(tag: &str, place: [f64; 4], confidence: f64) -> Issue {
    let tags = Vec::from_iter(Vocabulary::default().tag(tag));
    Issue {
        tags,
        boxes: [Rect::new(place).ok(); 2],
        note: Some(format!("about {tag}").into()),
        confidence: Some(confidence),
    }
}

fn review(issues: &[Issue], quiet: &Quiet) -> Review {
    Review::new(vec![PairReview::new("home", issues, Geometry { alignment: None, size_b: Some([1000, 2000]) }, quiet)])
}

fn accepting(json: &str) -> Quiet {
    Quiet { accepted: Accepted::read(json.as_bytes()).unwrap(), ..Quiet::default() }
}

const TOP: [f64; 4] = [0.1, 0.1, 0.2, 0.1];
const LIST: [f64; 4] = [0.1, 0.4, 0.8, 0.4];

#[test]
fn findings_are_listed_surest_first_with_their_place_in_pixels() {
    let review = review(&[issue("Icon/Nav", TOP, 0.4), issue("Separator", LIST, 0.9)], &Quiet::default());
    let expected = [
        "2 findings on 1 pair.",
        "",
        "home",
        "  1. Separator · in B at x 100, y 800, 800 × 800 px · confidence 0.9",
        "     about Separator",
        "  2. Icon/Nav · in B at x 100, y 200, 200 × 200 px · confidence 0.4",
        "     about Icon/Nav",
    ];
    assert_eq!((review.lines(), review.exit_status()), (expected.map(String::from).to_vec(), 1));
}

#[test]
fn an_accepted_finding_is_known_by_its_tag_and_place_and_hides_only_one() {
    let earlier =
        accepting(&review(&[issue("Icon/Nav", TOP, 0.5), issue("Separator", LIST, 0.5)], &Quiet::default()).to_json());
    let counts = |issues: &[Issue]| {
        let review = review(issues, &earlier);
        ([Status::New, Status::Accepted, Status::Fixed].map(|status| review.count(status)), review.exit_status())
    };
    assert_eq!(counts(&[issue("icon_nav", [0.11, 0.1, 0.2, 0.1], 0.9)]), ([0, 1, 1], 0));
    assert_eq!(counts(&[issue("Typography", TOP, 0.9)]), ([1, 0, 2], 1));
    assert_eq!(counts(&[issue("Icon/Nav", TOP, 0.9), issue("Icon/Nav", TOP, 0.8)]), ([1, 1, 1], 1));
    // Half of the list was fixed, and then the difference spread.
    assert_eq!(counts(&[issue("Separator", [0.1, 0.4, 0.8, 0.1], 0.9)]), ([0, 1, 1], 0));
    assert_eq!(counts(&[issue("Icon/Nav", [0.1, 0.1, 0.2, 0.6], 0.9)]), ([1, 0, 2], 1));
}

#[test]
fn what_is_left_out_is_counted_and_is_not_called_fixed() {
    let issues = [issue("Icon/Nav", TOP, 0.9), issue("Separator", LIST, 0.2)];
    let mut quiet = accepting(&review(&issues, &Quiet::default()).to_json());
    (quiet.ignored, quiet.min_confidence) = (vec![Rect::region("0, 0, 1, 0.18").unwrap()], Some(0.5));
    assert_eq!(
        review(&issues, &quiet).lines(),
        ["No findings on 1 pair. Left out: 1 in ignored regions, 1 under the confidence cutoff."]
    );
}

#[test]
fn a_review_of_format_1_is_read_however_it_was_saved() {
    let stored = r#"{"format": 1, "pairs": [{"id": "home", "failure": null, "fixed": [], "matches": [], "issues": [
        {"labels": ["Icon/Nav"], "note": null, "box_a": null, "box_b": {"x": 0.1, "y": 0.1, "w": 0.2, "h": 0.1},
         "confidence": 1, "status": "new"}]}]}"#;
    let by_powershell: Vec<u8> = format!("\u{feff}{stored}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let edited = stored.replace("}]}]}", "}, // The logo is a placeholder.\n]}]}");
    for file in [stored.as_bytes(), &by_powershell, edited.as_bytes()] {
        let quiet = Quiet { accepted: Accepted::read(file).unwrap(), ..Quiet::default() };
        assert_eq!(review(&[issue("Icon/Nav", TOP, 0.5)], &quiet).exit_status(), 0);
    }
    let refusal = |text: &str| Accepted::read(text.as_bytes()).err().unwrap().to_string();
    assert!(refusal(r#"{"format": 2}"#).contains("needs a newer"));
    assert!(
        refusal("").contains("not a review") && refusal(r#"{"id": "home", "issues": []}"#).contains("not a review")
    );
}

#[test]
fn a_failed_pair_never_passes() {
    let review = Review::new(vec![PairReview::failed("home", &"cut short")]);
    assert_eq!((review.exit_status(), review.lines()[0].as_str()), (2, "1 of 1 pair could not be reviewed."));
}

#[test]
fn markdown_keeps_text_as_text_and_fits_a_comment() {
    let hostile = Issue { note: Some("@team | <img src=x> [a](http://b)\n# c".into()), ..issue("Icon/Nav", TOP, 0.5) };
    let text = review(std::slice::from_ref(&hostile), &Quiet::default()).markdown();
    assert!(text.contains(r"| @&#8203;team \| &lt;img src=x&gt; \[a\](http\://b) \# c |"), "{text}");
    let pairs = (0..200)
        .map(|id| PairReview::new(&id.to_string(), &vec![hostile.clone(); 20], Geometry::default(), &Quiet::default()));
    let text = Review::new(pairs.collect()).markdown();
    assert!(text.len() < 65_536 && text.contains("more pairs"));
}
