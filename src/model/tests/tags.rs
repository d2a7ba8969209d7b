use crate::model::Vocabulary;

#[test]
fn tags_are_compared_by_letters_and_digits_in_any_case() {
    #[track_caller]
    fn check(one: &str, other: &str, are_equal: bool) {
        let tag = |spelling| Vocabulary::default().tag(spelling).unwrap();
        assert_eq!(tag(one) == tag(other), are_equal);
        assert_eq!(tag(one).cmp(&tag(other)).is_eq(), are_equal);
    }
    check("Icon/Nav", "icon_nav", true);
    check("Icon/Nav", " ICON - NAV ", true);
    check("Größe", "GRÖßE", true);
    check("Icon/Nav", "Icon", false);
    check("Icon/Nav", "Nav/Icon", false);
    check("Color/Background", "Colour/Background", false);
    check("h1", "h2", false);
    check("颜色", "图标", false);
}

#[test]
fn text_without_a_letter_or_digit_is_no_tag() {
    for spelling in ["", "  ", "/", "-_-"] {
        assert_eq!(Vocabulary::default().tag(spelling), None);
    }
}

#[test]
fn the_first_spelling_is_the_one_shown() {
    let mut vocabulary = Vocabulary::default();
    for spelling in [" Icon/Nav ", "icon_nav", "iconnav"] {
        assert_eq!(vocabulary.tag(spelling).unwrap().name(), "Icon/Nav");
    }
    let has = |spelling| vocabulary.has(&Vocabulary::default().tag(spelling).unwrap());
    assert_eq!([has("ICON NAV"), has("Icon")], [true, false]);
}

#[test]
fn no_two_tags_share_a_name_now_or_formerly() {
    use crate::model::DeclaredTag;
    let tag =
        |name: &str, former: &str| DeclaredTag { name: name.into(), former: vec![former.into()], ..Default::default() };
    assert_eq!(DeclaredTag::check(&[tag("Icon", "icon"), tag("Gap", "Space")]), Ok(()));
    for other in [tag("Space", "Room"), tag("Room", "space")] {
        let error = DeclaredTag::check(&[tag("Gap", "Space"), other]).unwrap_err().to_string();
        assert!(error.contains("now or formerly"), "{error}");
    }
}
