import { views } from "../draw/art.mjs";
import { glyph, icon } from "../draw/icons.mjs";
import { badge, banner, chips, heading, item, tabBar, thumb, topBar } from "../draw/parts.mjs";

/** @typedef {import("../draw/icons.mjs").IconName} IconName */

/** @param {number} current */
const tabs = (current) =>
  tabBar(
    [
      ["globe", "Explore"],
      ["calendar", "Trips"],
      ["heart", "Saved"],
      ["user", "Profile"],
    ],
    current,
  );

/** @param {string} view @param {string} name @param {string} detail @param {string} id */
const place = (view, name, detail, id) =>
  `<div class="stack tight grow">${banner(view, 112, id)}<div><b>${name}</b><p>${detail}</p></div></div>`;

const explore = `<main>
  <div class="row spread"><h1 id="title">Where to next?</h1>${badge("user", "avatar")}</div>
  <div class="field row" id="search">${icon("search")}Search places</div>
  ${chips(["Mountains", "Coast", "Cities", "Islands"])}
  ${banner(views.lake, 196, "hero")}
  ${item("", "Mirror Lake", "3 nights · 2 h by train", `<b id="price" class="accent">from $420</b>`)}
  ${heading("Weekend escapes")}
  <div class="row">${place(views.dusk, "Ember Ridge", "from $260", "ridge")}
    ${place(views.pines, "Pine Hollow", "from $185", "hollow")}</div>
</main>${tabs(0)}`;

/** @param {IconName} name @param {string} title @param {string} detail @param {string} time */
const stop = (name, title, detail, time) =>
  `<div class="panel">${item(badge(name, name), title, detail, `<b id="${name}-time" class="small">${time}</b>`)}</div>`;

const plan = `<main>
  ${topBar("Itinerary", "share")}
  <div class="row">${thumb(views.lake, 76, "thumb")}
    <div><h1 id="name">Mirror Lake</h1><p id="dates">12–15 June · 2 travellers</p></div></div>
  ${chips(["Fri 12", "Sat 13", "Sun 14", "Mon 15"])}
  <div class="stack" id="stops">
    ${stop("train", "Valley express", "Platform 4 · Coach B", "08:15")}
    ${stop("bed", "Check in", "Larch Lodge", "11:00")}
    ${stop("cup", "Lunch", "The boathouse", "12:30")}
    ${stop("peak", "Ridge walk", "6 km · Easy", "15:00")}
  </div>
  <div class="button filled bottom" id="submit">Add a stop</div>
</main>${tabs(1)}`;

/** @param {IconName} name @param {string} label */
const amenity = (name, label) =>
  `<div class="panel stack tight center grow small">${icon(name, name, "accent")}${label}</div>`;

const stay = `<main>
  ${topBar("Stay", "heart")}
  ${banner(views.dusk, 280, "hero")}
  <div><h1 id="name">Larch Lodge</h1><p>Mirror Lake · 4.9 from 212 stays</p></div>
  <div class="row" id="amenities">${amenity("bed", "2 beds")}${amenity("wifi", "Wi-Fi")}${amenity("cup", "Breakfast")}</div>
  <p id="about" style="font-size:15px">A timber cabin on the quiet shore, ten minutes on foot from the station.</p>
  <hr>
  ${item(badge("calendar"), "12–15 June", "Free cancellation", `<b class="accent small">Edit</b>`)}
  <div class="row spread bottom"><div><h2>$140</h2><p>a night</p></div>
    <div class="button filled" id="submit" style="width:190px">Reserve</div></div>
</main>`;

/** @type {import("../types.mjs").App} */
export const trips = {
  name: "Fernway",
  slug: "fernway",
  theme:
    "--page:#fff;--ink:#161f33;--muted:#6a7489;--line:#d8deea;--soft:#f2f5fb;--tint:#e0e9fd;--accent:#2b5bd7",
  screens: [
    {
      html: explore,
      deviceB: { width: 412, height: 915, scale: 1.5 },
      defects: [
        {
          on: "avatar",
          css: "background:#ffe3b8;color:#b45f06",
          labels: ["Color/Background"],
          note: "The profile button is amber instead of blue.",
        },
        {
          on: "price",
          css: "visibility:hidden",
          labels: ["Missing Content"],
          note: "Mirror Lake has no price.",
        },
      ],
    },
    {
      html: plan,
      deviceB: { scale: 1.5 },
      defects: [
        { on: "back", html: glyph("arrow"), labels: ["Icon/Nav"], note: "The back chevron became an arrow." },
        {
          on: "bed-time",
          css: "align-self:start;margin:-9px 22px 0 0",
          labels: ["Spacing/Layout"],
          note: "The check-in time is out of line with the others.",
        },
        {
          on: "peak",
          css: "scale:0.65",
          labels: ["Shape/Size", "Icon/Nav"],
          note: "The Ridge walk icon is too small.",
        },
      ],
    },
    { html: stay, deviceB: { height: 932, scale: 1.5 }, defects: [] },
  ],
};
