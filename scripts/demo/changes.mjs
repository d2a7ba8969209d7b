// Draws the demo's screens with one known change each: node scripts/demo/changes.mjs FOLDER [SEED]
// The pairs are synthetic, and their true boxes come from the DOM. The accuracy test reviews them.

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bank } from "./apps/bank.mjs";
import { food } from "./apps/food.mjs";
import { music } from "./apps/music.mjs";
import { trips } from "./apps/trips.mjs";
import { boxesOf } from "./boxes.mjs";
import { capture, launch } from "./capture.mjs";
import { glyph } from "./draw/icons.mjs";

/** @typedef {import("./types.mjs").Device} Device */
/** @typedef {import("./types.mjs").Tag} Tag */
/** @typedef {{ id: string, tag: string, classes: string, text: string }} Part */
/** @typedef {{ fits: (part: Part) => boolean, labels: Tag[], edit: (part: Part) => { css?: string, html?: string } }} Change */

/** @type {Device} */
const DESIGN = { width: 390, height: 844, scale: 2, format: "png" };
/** None draws a pixel as the design does. @type {{ device: Device, css: string }[]} */
const PHONES = [
  { device: { ...DESIGN, scale: 3 }, css: "" },
  { device: { ...DESIGN, scale: 2.625, format: "jpeg" }, css: "" },
  { device: { ...DESIGN, width: 402, height: 874, scale: 3 }, css: "letter-spacing:-0.015em" },
];

/** @param {Part} part */
const isText = (part) => /^(b|p|h\d)$/.test(part.tag) && /^[A-Za-z]{4}/.test(part.text);
/** @param {Part} part */
const isIcon = (part) => part.tag === "i";
/** @param {Part} part */
const isBox = (part) => /\b(chip|button|panel|field)\b/.test(part.classes);
/** @param {string} css */
const styled = (css) => () => ({ css });

/** @type {Record<string, Change>} */
const CHANGES = {
  "text colour": { fits: isText, labels: ["Color/Background"], edit: styled("color:#b0379a") },
  "text size": {
    fits: isText,
    labels: ["Typography"],
    edit: styled("display:block;width:fit-content;scale:0.8;transform-origin:0 50%"),
  },
  "text weight": {
    fits: isText,
    labels: ["Typography"],
    edit: (part) => ({ css: `font-weight:${part.tag === "p" ? 700 : 400}` }),
  },
  word: { fits: isText, labels: ["Typography"], edit: (part) => ({ html: `Okay${part.text.slice(4)}` }) },
  letter: {
    fits: isText,
    labels: ["Typography"],
    edit: ({ text }) => ({ html: `${text.slice(0, 2)}${text[2] === "o" ? "s" : "o"}${text.slice(3)}` }),
  },
  icon: { fits: isIcon, labels: ["Icon/Nav"], edit: () => ({ html: glyph("peak") }) },
  "icon size": { fits: isIcon, labels: ["Shape/Size"], edit: styled("scale:0.7") },
  fill: { fits: isBox, labels: ["Color/Background"], edit: styled("box-shadow:inset 0 0 0 200px #8884") },
  corners: { fits: isBox, labels: ["Shape/Size"], edit: styled("border-radius:0") },
  outline: { fits: isBox, labels: ["Shape/Size"], edit: styled("outline:1px solid #b0379a") },
  shift: { fits: isText, labels: ["Spacing/Layout"], edit: styled("position:relative;left:12px") },
  gone: {
    fits: (part) => isText(part) || isIcon(part),
    labels: ["Missing Content"],
    edit: styled("visibility:hidden"),
  },
};

/** These change the whole screen, so any finding is right. @type {Record<string, { css?: string, device?: Partial<Device> }>} */
const BREAKS = {
  cropped: { device: { shownHeight: 480 } },
  slid: { css: "translate:0 -110px" },
  zoomed: { css: "scale:1.12;transform-origin:0 0" },
  lengthened: { device: { height: 1300 } },
};

/** Gives an id to each element that may change. @param {string} html */
function withParts(html) {
  /** @type {Part[]} */
  const parts = [];
  const named = html.replace(
    /<(b|p|h\d|i|div|span)\b([^>]*)>(?=([^<]*)(<\/)?)/g,
    (_, tag, rest, text, isLeaf) => {
      const id = /\bid="([^"]+)"/.exec(rest)?.[1] ?? `part-${parts.length}`;
      parts.push({ id, tag, classes: /class="([^"]*)"/.exec(rest)?.[1] ?? "", text: isLeaf ? text : "" });
      return `<${tag} id="${id}"${rest.replace(/\bid="[^"]*"/, "")}>`;
    },
  );
  return { html: named, parts };
}

const [folder, seed = "1"] = process.argv.slice(2);
let state = Number(seed);
/** Park and Miller's generator. @param {number} count */
const below = (count) => (state = (state * 48271) % 2147483647) % count;

await mkdir(folder, { recursive: true });
const browser = await launch();
const screens = [bank, music, food, trips].flatMap(({ slug, theme, screens }) =>
  screens.map(({ html }, number) => ({ name: `${slug}__${number + 1}`, theme, ...withParts(html) })),
);
const records = [];
for (const [number, { name, theme, html, parts }] of screens.entries()) {
  const a = await capture(browser, { theme, html, edits: [], device: DESIGN });
  await writeFile(join(folder, `${name}.png`), a.image);
  const shown = parts.filter(({ id }) => {
    const box = a.layout.get(id);
    return box && box.x + box.w < 0.99 && box.y + box.h < 0.97;
  });
  // Each screen gets every other kind, which keeps the test quick.
  const kinds = Object.keys({ ...CHANGES, ...BREAKS }).filter((_, at) => (at + number + Number(seed)) % 2);
  for (const kind of [...kinds, "clean"]) {
    const [change, broken, phone] = [CHANGES[kind], BREAKS[kind], PHONES[below(PHONES.length)]];
    const fitting = change ? shown.filter(change.fits) : [];
    if (change && !fitting.length) continue;
    const part = change && fitting[below(fitting.length)];
    const edits = change ? [{ on: part.id, ...change.edit(part) }] : [];
    const device = { ...phone.device, ...broken?.device };
    const b = await capture(browser, {
      theme: `${theme};${phone.css};${broken?.css ?? ""}`,
      html,
      edits,
      device,
    });
    const id = `${name}-${kind.replace(" ", "-")}`;
    await writeFile(join(folder, `${id}.${device.format}`), b.image);
    const issues = edits.map(({ on }) => ({
      labels: change.labels,
      ...boxesOf({ a: a.layout, b: b.layout }, on),
    }));
    records.push({
      id,
      kind,
      ground_truth_issues: issues,
      image_a: `${name}.png`,
      image_b: `${id}.${device.format}`,
    });
  }
}
await browser.close();
await writeFile(
  join(folder, "annotations.jsonl"),
  records.map((record) => `${JSON.stringify(record)}\n`),
);
