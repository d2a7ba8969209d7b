import { glyph, icon } from "../draw/icons.mjs";
import { badge, chips, heading, item, meter, tabBar, topBar } from "../draw/parts.mjs";

/** @typedef {import("../draw/icons.mjs").IconName} IconName */

/** @param {number} current */
const tabs = (current) =>
  tabBar(
    [
      ["home", "Home"],
      ["card", "Cards"],
      ["chart", "Insights"],
      ["user", "Profile"],
    ],
    current,
  );

/** @param {IconName} name @param {string} label */
const shortcut = (name, label) =>
  `<div class="stack tight center small">${badge(name, `do-${name}`)}${label}</div>`;

const home = `<main>
  <div class="row spread"><div><p>Tuesday 12 May</p><h1 id="title">Good morning</h1></div>
    ${icon("bell", "bell")}</div>
  <div class="panel filled stack tight" id="account" style="padding:22px">
    <p>Everyday account</p><div class="figure" id="balance">$4,286.50</div><p>+$312.40 this month</p>
  </div>
  <div class="row spread" id="shortcuts" style="padding:0 14px">
    ${shortcut("send", "Send")}${shortcut("down", "Request")}
    ${shortcut("plus", "Top up")}${shortcut("more", "More")}
  </div>
  <hr id="rule">
  ${heading("Recent activity")}
  <div class="stack" id="activity">
    ${item(badge("down"), "Salary", "Today", `<b id="salary" style="color:#12925a">+$2,940.00</b>`)}
    ${item(badge("cup", "cafe"), "Corner café", "Today", "<b>−$4.80</b>")}
    ${item(badge("bag"), "Groceries", "Yesterday", "<b>−$62.15</b>")}
    ${item(badge("train"), "City transit", "Yesterday", "<b>−$2.75</b>")}
    ${item(badge("bolt"), "Electricity", "8 May", "<b>−$71.30</b>")}
  </div>
</main>${tabs(0)}`;

const cards = `<main>
  ${topBar("Your card", "plus")}
  <div class="panel stack" id="card" style="height:210px;padding:22px;align-content:space-between;color:#fff;
    background:radial-gradient(circle at 95% 0,#1b7a68 130px,#123f3a 131px)">
    <div class="row spread"><h2>quillmint</h2>${icon("wifi")}</div>
    <div style="width:42px;height:31px;border-radius:7px;background:#e8cd8a"></div>
    <div class="row spread"><h2>•••• 4821</h2>09/29</div>
  </div>
  <div class="panel stack tight">
    <div class="row spread"><b>Monthly limit</b><p>$1,240 of $2,000</p></div>
    <div class="accent">${meter(62)}</div>
  </div>
  <h2>Controls</h2>
  ${item(badge("globe"), "Online payments", "Shops and subscriptions", `<div class="switch" id="online"></div>`)}
  ${item(badge("wifi"), "Contactless", "Tap to pay in stores", `<div class="switch"></div>`)}
  ${item(badge("lock", "lock"), "Change PIN", "Last changed in March", icon("next", "", "mini muted"))}
  ${item(badge("card"), "Replace card", "Lost, stolen or damaged", icon("next", "", "mini muted"))}
</main>${tabs(1)}`;

const bars = [58, 96, 72, 150, 110, 128, 44].map(
  (height, day) => `<div class="stack tight center">
    <div style="width:30px;height:${height}px;border-radius:8px;background:${day === 3 ? "var(--accent)" : "#b5dcd1"}"></div>
    <p>${"MTWTFSS"[day]}</p></div>`,
);

const insights = `<main>
  <div class="row spread"><h1 id="title">Insights</h1>${icon("calendar", "action")}</div>
  ${chips(["Week", "Month", "Year"])}
  <div><p>Spent this week</p><div class="figure" id="spent">$418.20</div></div>
  <div class="panel row spread" id="chart" style="align-items:end">${bars.join("")}</div>
  ${heading("Top categories")}
  ${item(badge("bag"), "Groceries", "6 payments", "<b>$184.60</b>")}
  ${item(badge("cup"), "Eating out", "9 payments", "<b>$121.35</b>")}
  ${item(badge("bolt"), "Bills", "1 payment", "<b>$71.30</b>")}
</main>${tabs(2)}`;

/** @type {import("../types.mjs").App} */
export const bank = {
  name: "Quillmint",
  slug: "quillmint",
  theme:
    "--page:#fff;--ink:#14231f;--muted:#687873;--line:#d3ddd9;--soft:#f1f6f4;--tint:#e0f2ec;--accent:#0d7560",
  screens: [
    {
      html: home,
      deviceB: { height: 932 },
      defects: [
        {
          on: "bell",
          html: glyph("mail"),
          labels: ["Icon/Nav"],
          note: "The notification bell became an envelope.",
        },
        {
          on: "balance",
          css: "font-weight:300;letter-spacing:0",
          labels: ["Typography"],
          note: "The balance is light instead of bold.",
        },
        {
          on: "do-plus",
          css: "border-radius:6px",
          labels: ["Shape/Size"],
          note: "The Top up button is square, not round.",
        },
        {
          on: "rule",
          css: "visibility:hidden",
          labels: ["Separator", "Missing Content"],
          note: "The divider above Recent activity is missing.",
        },
        {
          on: "salary",
          css: "color:#cf3434",
          labels: ["Color/Background"],
          note: "Income is red instead of green.",
        },
        {
          on: "cafe",
          html: glyph("bag"),
          labels: ["Icon/Nav"],
          note: "The café has a bag icon instead of a cup.",
        },
        {
          on: "tab-chart",
          html: glyph("clock"),
          labels: ["Icon/Nav"],
          note: "The Insights tab shows a clock instead of bars.",
        },
      ],
    },
    {
      html: cards,
      defects: [
        {
          on: "online",
          css: "justify-content:start;background:#c9d1ce",
          labels: ["Selected/Disabled State"],
          note: "Online payments is switched off.",
        },
      ],
    },
    { html: insights, deviceB: { scale: 1, format: "png" }, defects: [] },
  ],
};
