// Flat vector pictures stand in for photographs: they compress to almost nothing.

/** @param {string} background @param {string} shapes */
const picture = (background, shapes) =>
  `<svg viewBox="0 0 100 100" preserveAspectRatio="xMidYMid slice" style="background:${background}">
    ${shapes}</svg>`;

/** @param {number} x @param {number} y @param {number} r @param {string} fill */
const disc = (x, y, r, fill) => `<circle cx="${x}" cy="${y}" r="${r}" fill="${fill}"/>`;

/** @param {string} path @param {string} fill */
const shape = (path, fill) => `<path d="${path}" fill="${fill}"/>`;

/** @param {string} path @param {string} color @param {number} width */
const line = (path, color, width) =>
  `<path d="${path}" fill="none" stroke="${color}" stroke-width="${width}" stroke-linecap="round"/>`;

export const covers = {
  sunset: picture(
    "#47307e",
    disc(50, 58, 42, "#84409a") +
      disc(50, 58, 31, "#e2628a") +
      disc(50, 58, 20, "#ffc285") +
      shape("M0 62h100v38H0z", "#251c55") +
      line("M33 68h34M39 75h22M45 82h10", "#ffc285", 2),
  ),
  waves: picture(
    "#c9f0e6",
    disc(72, 26, 11, "#fff") +
      shape("M0 50q25-18 50 0t50 0v50H0z", "#4fbdb0") +
      shape("M0 72q25-18 50 0t50 0v28H0z", "#17677a"),
  ),
  moon: picture("#1d2d63", disc(50, 50, 28, "#f6e7b4") + disc(62, 42, 24, "#1d2d63")),
  blocks: picture(
    "#f4c95d",
    shape("M0 100V40a60 60 0 0160 60z", "#d9503f") +
      shape("M50 0h50v50H50z", "#26345c") +
      disc(75, 25, 13, "#fff"),
  ),
};

/** A bowl of noodles from above. @param {string} table @param {string} broth */
const bowl = (table, broth) =>
  picture(
    table,
    disc(51.5, 52, 29, "#0002") +
      disc(50, 50, 29, "#fffaf2") +
      disc(50, 50, 24.5, broth) +
      line("M33 52a13 13 0 0122-14M37 52a9 9 0 0116-10M41 52a5 5 0 019-6", "#fbe3a1", 2.2) +
      disc(61, 50, 7.5, "#fff") +
      disc(61, 50, 3.8, "#f9a825") +
      disc(43, 62, 6, "#3f8f4a") +
      disc(50, 65, 5, "#66b35c") +
      disc(59, 63, 2.5, "#c62f2f") +
      disc(63, 38, 2, "#66b35c") +
      line("M86 24l-2 54M91 25l-3 53", "#6b4226", 1.5),
  );

export const dishes = {
  miso: bowl("#ffd9b0", "#dd9442"),
  chilli: bowl("#fbc7bd", "#d4502e"),
  green: bowl("#d5e8c4", "#a3b85a"),
};

/** @param {string} sky @param {string} far @param {string} near @param {string} water */
const mountains = (sky, far, near, water) =>
  picture(
    sky,
    disc(76, 33, 7, "#fff6dc") +
      shape("M0 56l14-14 9 7 19-21 22 25 12-8 24 17v10H0z", far) +
      shape("M42 28l8 9-5-1-3 4-3-4-5 1z", "#fff") +
      shape("M0 66h100v34H0z", water) +
      shape("M0 54q22 1 42 14H0zM100 56q-22 2-38 12h38z", near) +
      line("M44 73h16M66 78h10M24 79h14", "#fff7", 0.8),
  );

export const views = {
  lake: mountains("#c5e4f3", "#7396c0", "#2f6b62", "#56aac4"),
  dusk: mountains("#fbcfb0", "#b0759b", "#4d3f72", "#dd93a0"),
  pines: mountains("#e2f0d5", "#7fae92", "#2c5c46", "#8cc7bd"),
};

export const placeholder = picture(
  "#d7dae0",
  disc(62, 38, 6, "#a2a8b3") + shape("M24 70l18-26 13 17 8-8 13 17z", "#a2a8b3"),
);
