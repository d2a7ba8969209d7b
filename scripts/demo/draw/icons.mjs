/** Stroked outlines on a 24-unit grid. */
const PATHS = {
  home: "M4 11l8-7 8 7v9h-5v-6H9v6H4z",
  card: "M5 5h14a2 2 0 012 2v10a2 2 0 01-2 2H5a2 2 0 01-2-2V7a2 2 0 012-2zM3 10h18M7 15h3",
  chart: "M5 20v-7M12 20V4M19 20V9",
  user: "M8 8a4 4 0 108 0 4 4 0 10-8 0M4 21c1-8 15-8 16 0",
  bell: "M4 17h16l-2-3v-4a6 6 0 00-12 0v4zM10 21h4",
  mail: "M3 6h18v13H3zM3 7l9 7 9-7",
  send: "M21 3L3 10l8 3 3 8zM21 3L11 13",
  down: "M12 4v15M6 13l6 6 6-6",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  more: "M4 12a1 1 0 102 0 1 1 0 10-2 0M11 12a1 1 0 102 0 1 1 0 10-2 0M18 12a1 1 0 102 0 1 1 0 10-2 0",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  arrow: "M20 12H4M10 6l-6 6 6 6",
  collapse: "M5 9l7 7 7-7",
  bag: "M5 8h14l1 13H4zM9 11V6a3 3 0 016 0v5",
  cup: "M4 9h13v6a5 5 0 01-5 5H9a5 5 0 01-5-5zM17 10h1a3 3 0 010 6h-1M8 3v2M13 3v2",
  train: "M8 3h8a3 3 0 013 3v11H5V6a3 3 0 013-3zM5 11h14M8 17l-2 4M16 17l2 4",
  bolt: "M13 3L5 14h6l-1 7 9-11h-7z",
  lock: "M5 11h14v10H5zM8 11V7a4 4 0 018 0v4",
  globe: "M3 12a9 9 0 1018 0 9 9 0 10-18 0h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18",
  search: "M4 11a7 7 0 1014 0 7 7 0 10-14 0M16 16l5 5",
  heart: "M12 20C-3 11 6 0 12 8c6-8 15 3 0 12z",
  star: "M12 3l2.8 5.9 6.2.8-4.6 4.4 1.2 6.4-5.6-3.1-5.6 3.1 1.2-6.4L3 9.7l6.2-.8z",
  play: "M8 5l11 7-11 7z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  forward: "M5 5l10 7-10 7zM19 5v14",
  rewind: "M19 5L9 12l10 7zM5 5v14",
  shuffle: "M3 7h4l8 10h6M3 17h4l8-10h6M18 4l3 3-3 3M18 14l3 3-3 3",
  repeat: "M4 11V9a3 3 0 013-3h13M17 3l3 3-3 3M20 13v2a3 3 0 01-3 3H4M7 15l-3 3 3 3",
  list: "M4 6h16M4 12h16M4 18h10",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  pin: "M12 21c-4-4-7-7-7-11a7 7 0 0114 0c0 4-3 7-7 11zM10 10a2 2 0 104 0 2 2 0 10-4 0",
  clock: "M3 12a9 9 0 1018 0 9 9 0 10-18 0M12 7v5l3 2",
  calendar: "M4 6h16v15H4zM4 11h16M8 3v5M16 3v5",
  bed: "M3 5v15M3 16h18M21 20v-7a3 3 0 00-3-3h-7v6M7 12h.1",
  peak: "M2 20L9 6l5 9 3-4 5 9z",
  wifi: "M2 9c6-5 14-5 20 0M5.5 13c4-3.3 9-3.3 13 0M9 16.5c2-1.4 4-1.4 6 0M12 20h.1",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const glyph = (name) => `<svg viewBox="0 0 24 24"><path d="${PATHS[name]}"/></svg>`;

/** @param {IconName} name */
export const icon = (name, id = "", classes = "") => `<i id="${id}" class="${classes}">${glyph(name)}</i>`;
