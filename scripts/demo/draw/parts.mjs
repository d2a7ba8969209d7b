import { glyph, icon } from "./icons.mjs";

/** @typedef {import("./icons.mjs").IconName} IconName */

export const statusBar = `<header><b>10:24</b>
  <svg width="54" height="13" fill="currentColor">
    <path d="M0 8h3v4H0zM5 6h3v6H5zM10 3h3v9h-3zM15 1h3v11h-3zM52 4h2v5h-2z"/>
    <rect x="27" width="24" height="13" rx="4"/>
  </svg></header>`;

/** @param {string} title @param {IconName} action @param {IconName} [leave] */
export const topBar = (title, action, leave = "back") =>
  `<div class="row spread top" id="top">${icon(leave, "back")}<h3 id="title">${title}</h3>
    ${icon(action, "action")}</div>`;

/** Each tab's icon gets the id `tab-<icon>`. @param {[IconName, string][]} tabs @param {number} current */
export function tabBar(tabs, current) {
  const items = tabs.map(
    ([name, label], index) =>
      `<div class="${index === current ? "accent" : ""}">${icon(name, `tab-${name}`)}${label}</div>`,
  );
  return `<nav id="tabs">${items.join("")}</nav>`;
}

/** The first chip is selected. @param {string[]} labels */
export function chips(labels) {
  const items = labels.map(
    (label, index) => `<span id="chip-${index}" class="chip ${index ? "" : "filled"}">${label}</span>`,
  );
  return `<div class="row tight" id="chips">${items.join("")}</div>`;
}

/** @param {string} title */
export const heading = (title, link = "See all") =>
  `<div class="row spread"><h2 id="heading">${title}</h2><b id="link" class="accent small">${link}</b></div>`;

/** @param {string} lead @param {string} title @param {string} detail */
export const item = (lead, title, detail, trail = "") =>
  `<div class="row">${lead}<div class="grow"><b>${title}</b><p>${detail}</p></div>${trail}</div>`;

/** @param {IconName} name */
export const badge = (name, id = "") => `<i id="${id}" class="badge">${glyph(name)}</i>`;

/** @param {string} picture @param {number} height */
export const banner = (picture, height, id = "") =>
  `<figure id="${id}" style="height:${height}px">${picture}</figure>`;

/** @param {string} picture @param {number} size */
export const thumb = (picture, size, id = "") =>
  `<figure id="${id}" class="thumb" style="width:${size}px;height:${size}px">${picture}</figure>`;

/** @param {number} percent */
export const meter = (percent, id = "") =>
  `<div id="${id}" class="meter"><div style="width:${percent}%"></div></div>`;
