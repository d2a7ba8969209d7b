import { dishes } from "../draw/art.mjs";
import { glyph, icon } from "../draw/icons.mjs";
import { badge, banner, chips, heading, item, tabBar, thumb, topBar } from "../draw/parts.mjs";

/** @param {string} score */
const rating = (score, id = "") =>
  `<div id="${id}" class="row small" style="gap:4px">${icon("star", "", "mini solid accent")}<b>${score}</b></div>`;

const browse = `<main style="gap:16px">
  <div class="row">${icon("pin", "pin", "accent")}
    <div class="grow"><p>Deliver to</p><b id="address">14 Orchard Lane</b></div>${icon("bag", "basket")}</div>
  <div class="field row" id="search">${icon("search")}<span class="grow">Dishes or restaurants</span>
    ${icon("sliders", "filter")}</div>
  ${chips(["Noodles", "Pizza", "Salads", "Bakery"])}
  ${heading("Popular nearby")}
  ${banner(dishes.miso, 222, "hero")}
  ${item("", "Steam &amp; Ladle", "Ramen · 20–30 min · Free delivery", rating("4.8", "rating"))}
  ${item(thumb(dishes.chilli, 68, "thumb"), "Red Pepper Yard", "Sichuan · 25–35 min", rating("4.6"))}
  ${item(thumb(dishes.green, 68), "Little Herb Kitchen", "Thai · 15–25 min", rating("4.7"))}
</main>${tabBar(
  [
    ["home", "Home"],
    ["heart", "Saved"],
    ["list", "Orders"],
    ["user", "Account"],
  ],
  0,
)}`;

/** @param {string} name @param {string} price */
const topping = (name, price, id = "") =>
  `<div class="row"><span class="grow">${name}</span><p>${price}</p>${icon("plus", id, "accent")}</div>`;

const dish = `<main>
  ${topBar("Steam &amp; Ladle", "heart")}
  ${banner(dishes.miso, 250, "hero")}
  <div class="stack tight">
    <div class="row"><h1 id="name">Miso ramen</h1>
      <span id="new" class="chip filled" style="display:none;padding:3px 10px">New</span>
      <h2 id="price" style="margin-left:auto">$13.50</h2></div>
    <p id="about" style="font-size:15px">Slow-cooked miso broth with fresh noodles, a soft egg and greens.</p>
  </div>
  ${chips(["Mild", "Medium", "Hot"])}
  <hr><h2>Add toppings</h2>
  ${topping("Extra egg", "$1.50", "egg")}${topping("Sweet corn", "$1.00")}${topping("Chilli oil", "$0.50")}
  <div class="button filled bottom" id="submit">Add to basket</div>
</main>`;

/** @param {number} count @param {string} id */
const stepper = (count, id) => `<div id="${id}" class="chip row" style="padding-inline:10px">
  ${icon("minus", "", "mini")}<b>${count}</b>${icon("plus", "", "mini")}</div>`;

const basket = `<main>
  ${topBar("Your basket", "more")}
  ${item(thumb(dishes.miso, 68), "Miso ramen", "$13.50", stepper(2, "first"))}
  ${item(thumb(dishes.chilli, 68), "Chilli noodles", "$12.00", stepper(1, "second"))}
  <hr>
  ${item(badge("pin"), "14 Orchard Lane", "Leave at the door", icon("next", "", "mini muted"))}
  ${item(badge("clock", "clock"), "As soon as possible", "20–30 min", icon("next", "", "mini muted"))}
  ${item(badge("card"), "Card ending 4821", "Default", icon("next", "", "mini muted"))}
  <div class="panel stack" id="summary">
    <div class="row spread">Subtotal<span>$39.00</span></div>
    <div class="row spread">Delivery<b id="free" class="accent">Free</b></div>
    <div class="row spread">Service fee<span>$1.95</span></div>
    <hr id="rule">
    <div class="row spread"><h2>Total</h2><h2 id="total">$40.95</h2></div>
  </div>
  <div class="button filled bottom" id="submit">Place order</div>
</main>`;

/** @type {import("../types.mjs").App} */
export const food = {
  name: "Ladlebox",
  slug: "ladlebox",
  theme:
    "--page:#fffdfa;--ink:#2a1d17;--muted:#80716a;--line:#dfd2c6;--soft:#f8f0e8;--tint:#fde8dc;--accent:#dc4e1c",
  screens: [
    {
      html: browse,
      defects: [
        {
          on: "filter",
          css: "visibility:hidden",
          labels: ["Missing Content", "Icon/Nav"],
          note: "The search field has no filter icon.",
        },
        {
          on: "chip-0",
          css: "border-radius:3px",
          labels: ["Shape/Size"],
          note: "The Noodles chip has square corners.",
        },
        {
          on: "heading",
          css: "font:700 18px/24.3px serif",
          labels: ["Typography"],
          note: "The heading is set in a serif.",
        },
        {
          on: "rating",
          css: "translate:-36px 9px",
          labels: ["Spacing/Layout"],
          note: "The rating has slipped left and down.",
        },
        {
          on: "tab-heart",
          html: glyph("star"),
          labels: ["Icon/Nav"],
          note: "The Saved tab shows a star instead of a heart.",
        },
      ],
    },
    {
      html: dish,
      deviceB: { height: 932, scale: 1.5 },
      defects: [
        {
          on: "new",
          css: "display:block",
          labels: ["Extra Element"],
          note: "A New badge was added beside the name.",
        },
        {
          on: "submit",
          css: "background:#2a1d17;border-radius:6px",
          labels: ["Color/Background", "Shape/Size"],
          note: "The button is a dark rectangle, not an orange pill.",
        },
      ],
      unannotated: [{ on: "action", html: glyph("share") }],
    },
    {
      html: basket,
      deviceB: { scale: 1, format: "jpeg" },
      defects: [
        {
          on: "rule",
          css: "border-top:2px dashed #80716a",
          labels: ["Separator"],
          note: "The line above Total is dark and dashed.",
        },
      ],
    },
  ],
};
