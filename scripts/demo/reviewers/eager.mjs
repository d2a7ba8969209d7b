import { saw } from "./finding.mjs";

/** Finds more by reporting every suspicion. @type {import("../types.mjs").Reviewer} */
export const eager = {
  name: "eager",
  wobble: 0.035,
  findings: {
    quillmint__1: [
      saw("bell", ["Icon/Nav"], 0.9, "Header icon swapped from notifications to mail."),
      saw("balance", ["Typography", "Shape/Size"], 0.85, "Balance lost its bold weight and runs wider."),
      saw("salary", ["Color/Background", "Typography"], 0.9, "Positive amount is coloured like a debit."),
      saw("tab-chart", ["Icon/Nav"], 0.75, "Insights tab uses a clock."),
      saw(
        "do-plus",
        ["Shape/Size", "Icon/Nav"],
        0.7,
        "Top up sits on a rounded square, unlike its siblings.",
      ),
      saw("account", ["Color/Background"], 0.4, "Account card green looks slightly darker."),
      saw("activity", ["Spacing/Layout"], 0.55, "Activity list ends further from the tab bar."),
      saw("link", ["Typography"], 0.3, "See all may be a size smaller."),
    ],
    quillmint__2: [
      saw("online", ["Selected/Disabled State", "Color/Background"], 0.9, "Online payments toggle is off."),
      saw("card", ["Shape/Size"], 0.35, "Card corners look a little tighter."),
      saw("lock", ["Icon/Nav"], 0.3, "Padlock stroke seems thinner."),
    ],
    quillmint__3: [
      saw("spent", ["Typography"], 0.5, "Weekly total renders softer than the reference."),
      saw("chart", ["Spacing/Layout", "Shape/Size"], 0.35, "Bars appear more closely spaced."),
    ],
    duskloop__1: [
      saw("like", ["Color/Background", "Icon/Nav"], 0.85, "Heart is hollow and grey, not solid pink."),
      saw("queue", ["Icon/Nav"], 0.7, "Queue button shows equalizer sliders.", { side: "b" }),
      saw("cover", ["Shape/Size"], 0.6, "Artwork takes up less of the screen."),
      saw("transport", ["Spacing/Layout"], 0.5, "Playback controls sit higher."),
    ],
    duskloop__2: [
      saw("corners", ["Image/Asset", "Color/Background"], 0.95, "Second mix shows a generic image icon."),
      // Duplicate.
      saw("corners", ["Missing Content", "Image/Asset"], 0.8, "Bright Corners artwork failed to load."),
      saw("mini", ["Color/Background"], 0.3, "Mini player background is a touch lighter."),
    ],
    duskloop__3: [],
    ladlebox__1: [
      saw("filter", ["Icon/Nav", "Missing Content"], 0.85, "No filter button in the search bar."),
      saw("heading", ["Typography"], 0.9, "Section title uses the wrong typeface."),
      saw("tab-heart", ["Icon/Nav"], 0.8, "Saved tab has a star in place of the heart."),
      saw("rating", ["Spacing/Layout"], 0.65, "The 4.8 rating is no longer right-aligned."),
      // Wrong tag.
      saw("chip-0", ["Selected/Disabled State"], 0.55, "Selected category is styled differently."),
      saw("hero", ["Image/Asset"], 0.35, "Ramen picture may be cropped differently."),
    ],
    ladlebox__2: [
      saw("submit", ["Color/Background", "Shape/Size"], 0.95, "Main button is dark with square corners."),
      // Wrong side.
      saw("new", ["Extra Element"], 0.8, "Unexpected New pill next to the title.", { swapped: true }),
      saw("about", ["Typography"], 0.35, "Description line height looks tighter."),
      saw("egg", ["Icon/Nav"], 0.25, "Add icon seems smaller."),
    ],
    ladlebox__3: [
      // Loose box: the whole panel for one line.
      saw("summary", ["Separator"], 0.6, "Divider in the order summary is dashed."),
      saw("first", ["Shape/Size"], 0.35, "Quantity stepper looks narrower."),
      saw("submit", ["Color/Background"], 0.45, "Place order is a duller orange."),
    ],
    fernway__1: [
      saw("avatar", ["Color/Background"], 0.85, "Profile button is orange rather than blue."),
      saw("price", ["Missing Content"], 0.9, "Featured trip has lost its price."),
      saw("hero", ["Shape/Size", "Image/Asset"], 0.5, "Hero image is wider than in the design."),
      saw("chips", ["Spacing/Layout"], 0.45, "Category chips leave a larger gap on the right."),
    ],
    fernway__2: [
      saw("back", ["Icon/Nav"], 0.8, "Back icon has a tail in the implementation."),
      saw("peak", ["Shape/Size"], 0.75, "Mountain icon is shrunken."),
      saw("dates", ["Typography", "Color/Background"], 0.3, "Trip dates look lighter."),
    ],
    fernway__3: [
      saw("submit", ["Spacing/Layout"], 0.6, "Booking bar is pushed away from the dates."),
      saw("hero", ["Image/Asset"], 0.3, "Sky in the picture looks warmer."),
      saw("wifi", ["Icon/Nav"], 0.25, "Wi-Fi icon arcs differ slightly."),
    ],
  },
};
