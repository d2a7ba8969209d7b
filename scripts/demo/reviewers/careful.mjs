import { saw } from "./finding.mjs";

/** Says little and is usually right. @type {import("../types.mjs").Reviewer} */
export const careful = {
  name: "careful",
  wobble: 0.015,
  findings: {
    quillmint__1: [
      saw("bell", ["Icon/Nav"], 0.93, "B has an envelope where A has a bell."),
      saw("salary", ["Color/Background"], 0.95, "The salary amount changed from green to red."),
      saw("balance", ["Typography"], 0.84, "The balance uses a much thinner weight."),
      // Loose box: the whole bar for one icon.
      saw("tabs", ["Icon/Nav"], 0.58, "One of the tab bar icons is different."),
    ],
    quillmint__2: [saw("online", ["Selected/Disabled State"], 0.96, "This toggle is on in A and off in B.")],
    quillmint__3: [],
    duskloop__1: [
      saw("like", ["Selected/Disabled State"], 0.9, "The track no longer appears liked."),
      // Taken: one box over two known issues can match only one.
      saw("tools", ["Icon/Nav"], 0.77, "Both icons at the bottom right were replaced."),
    ],
    duskloop__2: [saw("corners", ["Image/Asset"], 0.98, "A grey placeholder replaces the cover art.")],
    duskloop__3: [],
    ladlebox__1: [
      saw("filter", ["Missing Content"], 0.88, "The filter control is gone from the search field."),
      saw("chip-0", ["Shape/Size"], 0.79, "The Noodles chip is a rectangle instead of a pill."),
      saw("heading", ["Typography"], 0.81, "Popular nearby falls back to a serif font.", { side: "b" }),
    ],
    ladlebox__2: [
      saw("submit", ["Color/Background"], 0.97, "Add to basket is near black rather than orange."),
      saw("new", ["Extra Element"], 0.91, "B adds a New label after the dish name."),
      // Extra, yet real: the annotations leave it out.
      saw("action", ["Icon/Nav"], 0.89, "The heart in the top bar became a share icon."),
    ],
    ladlebox__3: [],
    fernway__1: [
      saw("price", ["Missing Content"], 0.92, "The from $420 price is not shown."),
      // Wrong tag.
      saw("avatar", ["Image/Asset"], 0.61, "The avatar looks like a different asset."),
    ],
    fernway__2: [saw("back", ["Icon/Nav"], 0.86, "The back button is an arrow rather than a chevron.")],
    fernway__3: [saw("submit", ["Spacing/Layout"], 0.42, "There is more space above the Reserve button.")],
  },
};
