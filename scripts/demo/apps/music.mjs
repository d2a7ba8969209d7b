import { covers, placeholder } from "../draw/art.mjs";
import { glyph, icon } from "../draw/icons.mjs";
import { banner, chips, heading, item, meter, tabBar, thumb, topBar } from "../draw/parts.mjs";

/** @param {number} current */
const tabs = (current) =>
  tabBar(
    [
      ["home", "Listen"],
      ["search", "Search"],
      ["list", "Library"],
    ],
    current,
  );

const miniPlayer = `<div class="panel bottom" id="mini" style="padding:10px 16px 10px 10px">
  ${item(thumb(covers.sunset, 42), "Afterglow Avenue", "Paper Satellites", icon("pause", "", "solid"))}</div>`;

const player = `<main style="gap:26px;padding-inline:24px">
  ${topBar("Now playing", "more", "collapse")}
  ${banner(covers.sunset, 342, "cover")}
  <div class="row spread"><div><h1 id="song">Afterglow Avenue</h1><p style="font-size:16px">Paper Satellites</p></div>
    ${icon("heart", "like", "solid accent")}</div>
  <div class="stack tight">${meter(38, "progress")}<div class="row spread"><p>1:27</p><p>3:49</p></div></div>
  <div class="row spread" id="transport">
    ${icon("shuffle", "shuffle", "muted")}${icon("rewind", "", "solid")}
    <i id="pause" class="badge filled solid" style="width:72px;height:72px">${glyph("pause")}</i>
    ${icon("forward", "", "solid")}${icon("repeat", "repeat", "muted")}
  </div>
  <div class="row spread bottom muted"><p>Playing on Kitchen speaker</p>
    <div class="row" id="tools" style="gap:20px">${icon("share", "share")}${icon("list", "queue")}</div></div>
</main>`;

/** @param {string} cover @param {string} title @param {string} detail @param {string} id */
const mix = (cover, title, detail, id) =>
  `<div class="stack tight">${thumb(cover, 169, id)}<div><b>${title}</b><p>${detail}</p></div></div>`;

const listen = `<main>
  <div class="row spread"><h1 id="title">Listen</h1>${icon("bell", "bell")}</div>
  ${chips(["For you", "Focus", "Evening", "Workout"])}
  ${heading("Your mixes")}
  <div class="row">${mix(covers.waves, "Slow Tide", "Ambient, piano", "tide")}
    ${mix(covers.blocks, "Bright Corners", "Indie pop", "corners")}</div>
  <div class="row">${mix(covers.moon, "Small Hours", "Late-night jazz", "hours")}
    ${mix(covers.sunset, "Long Way Home", "Synthwave", "way")}</div>
  ${miniPlayer}
</main>${tabs(0)}`;

/** @param {string} cover @param {string} title @param {string} detail */
const playlist = (cover, title, detail, id = "") =>
  item(thumb(cover, 64, id), title, detail, icon("more", id && `${id}-menu`, "muted"));

const library = `<main>
  <div class="row spread"><h1 id="title">Library</h1>${icon("plus", "action")}</div>
  <div class="field row" id="search">${icon("search")}Find in your library</div>
  ${chips(["Playlists", "Albums", "Downloads"])}
  ${playlist(covers.sunset, "Long Way Home", "42 songs")}
  ${playlist(covers.moon, "Small Hours", "18 songs", "hours")}
  ${playlist(covers.waves, "Slow Tide", "65 songs")}
  ${playlist(covers.blocks, "Bright Corners", "27 songs")}
  <div class="row accent" style="padding-left:20px;gap:32px">${icon("plus")}<b>New playlist</b></div>
  ${miniPlayer}
</main>${tabs(2)}`;

/** @type {import("../types.mjs").App} */
export const music = {
  name: "Duskloop",
  slug: "duskloop",
  theme:
    "--page:#14111f;--ink:#f5f2fc;--muted:#a09ab5;--line:#37314d;--soft:#252036;--tint:#252036;--accent:#ff8fb0",
  screens: [
    {
      html: player,
      deviceB: { height: 932, scale: 1.5 },
      defects: [
        {
          on: "like",
          css: "color:var(--muted)",
          html: glyph("heart").replace("<svg", `<svg style="fill:none"`),
          labels: ["Selected/Disabled State", "Color/Background"],
          note: "The heart is a grey outline; it should be filled pink.",
        },
        {
          on: "share",
          html: glyph("send"),
          labels: ["Icon/Nav"],
          note: "The share icon became a paper plane.",
        },
        { on: "queue", html: glyph("sliders"), labels: ["Icon/Nav"], note: "The queue icon became sliders." },
      ],
    },
    {
      html: listen,
      defects: [
        {
          on: "corners",
          html: placeholder,
          labels: ["Image/Asset"],
          note: "The Bright Corners cover is a placeholder.",
        },
      ],
    },
    { html: library, defects: [] },
  ],
};
