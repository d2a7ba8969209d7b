use super::{dataset, issue, issues, pair};
use crate::model::{Counts, Density, Tag};

const BELL: &str = "Icon/Nav Typography B=0.1,0.2,0.3,0.4";
const LINE: &str = "Separator A=0.5,0.5,0.25,0.25";

/// Papers quote fingerprints. This one was computed apart, with Python's `blake3` and `struct`.
const FINGERPRINT: &str = "b5e5f540073034aa";

#[test]
fn the_fingerprint_follows_ids_tags_and_boxes_only() {
    #[track_caller]
    fn check(id: &str, first: &[&str], second: &[&str], is_same: bool) {
        let found = dataset(vec![pair(id, issues(first)), pair("shop__2", issues(second))]).fingerprint().to_owned();
        assert_eq!(found == FINGERPRINT, is_same, "{found}");
    }
    check("shop__1", &[BELL, LINE], &[], true);
    check("shop__1", &[LINE, BELL], &[], true);
    check("shop__1", &["typography icon_nav B=0.1,0.2,0.3,0.4 #note", LINE], &[], true);
    check("shop__0", &[BELL, LINE], &[], false);
    check("shop__1", &[BELL], &[LINE], false);
    check("shop__1", &["Icon/Nav B=0.1,0.2,0.3,0.4", LINE], &[], false);
    check("shop__1", &["Icon/Nav Typography A=0.1,0.2,0.3,0.4", LINE], &[], false);
    check("shop__1", &["Icon/Nav Typography B=0.1,0.2,0.3,0.40001", LINE], &[], false);
}

#[test]
fn an_id_is_found_whatever_its_case_or_extension() {
    let dataset =
        dataset(["Twin", "shop.v2__1", "shop__1", "twin", "Émile", "aB", "Ab"].map(|id| pair(id, Vec::new())).into());
    let table = [
        ("shop__1", Some(2)),
        (" SHOP__1 ", Some(2)),
        ("shop__1.json", Some(2)),
        ("shop.v2__1", Some(1)),
        ("shop__1.5", None),
        ("shop__1.dark", None),
        ("shop__10", None),
        ("Twin", Some(0)),
        ("twin", Some(3)),
        ("TWIN", None),
        ("émile", Some(4)),
        ("ÉMILE", Some(4)),
        ("ab", None),
    ];
    for (id, expected) in table {
        assert_eq!(dataset.find(id), expected, "{id}");
    }
}

#[test]
fn density_follows_the_number_of_known_issues() {
    use Density::{Control, Dense, Multi, Single};
    let densities = [0, 1, 2, 3, 4, 9].map(|count| pair("p", vec![issue(BELL); count]).density());
    assert_eq!(densities, [Control, Single, Multi, Multi, Dense, Dense]);
}

#[test]
fn pairs_are_counted_and_tags_are_listed_by_frequency() {
    let dataset = dataset(vec![pair("a", issues(&[BELL, LINE, "Typography"])), pair("b", Vec::new())]);
    assert_eq!(dataset.counts(), Counts { pairs: 2, known_issues: 3, controls: 1, unreviewed: 0 });
    assert_eq!(dataset.tags.iter().map(Tag::name).collect::<Vec<_>>(), ["Typography", "Icon/Nav", "Separator"]);
}

#[test]
fn a_file_is_named_after_the_longest_id_that_ends_its_path() {
    let dataset = dataset(["login", "shop/login"].map(|id| pair(id, Vec::new())).into());
    let table = [
        ("out/shop/login.json", Some("shop/login")),
        ("out\\shop\\login.reply", Some("shop/login")),
        ("out/login.txt", Some("login")),
        ("out/login.dark.json", None),
    ];
    for (path, expected) in table {
        assert_eq!(dataset.id_of_file(path), expected, "{path}");
    }
}
