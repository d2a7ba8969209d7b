// Synthetic screenshots whose geometry a test knows exactly.
import { crc32, deflateSync } from "node:zlib";

/** A white PNG with black words, each `[left, top, width, height]` in pixels. `letter` is a letter's width. */
export function screenPng(width, height, words, letter = 12) {
  const rows = Buffer.alloc((width + 1) * height, 255);
  for (let y = 0; y < height; y++) rows[y * (width + 1)] = 0;
  for (const [left, top, w, h] of words) {
    for (let y = top; y < top + h; y++) {
      for (let x = left; x < left + w; x++)
        if ((x - left) % letter < (letter * 2) / 3) rows[y * (width + 1) + 1 + x] = 0;
    }
  }
  const number = (value) => Buffer.from(new Uint32Array([value]).buffer).reverse();
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([number(data.length), body, number(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([number(width), number(height), Buffer.from([8, 0, 0, 0, 0])])),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** Eight lines for a screen 390 wide. Those from the fifth on lie `lower` further down. */
export const lines = (lower = 0) =>
  [120, 300, 180, 260, 96, 330, 150, 220].map((width, n) => [
    20,
    40 + 80 * n + (n > 3 ? lower : 0),
    width,
    20,
  ]);
