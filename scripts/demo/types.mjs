/**
 * @typedef {{ x: number, y: number, w: number, h: number }} Box Fractions of its own image.
 *
 * @typedef {"Icon/Nav" | "Color/Background" | "Spacing/Layout" | "Shape/Size" | "Typography"
 *   | "Missing Content" | "Image/Asset" | "Separator" | "Selected/Disabled State" | "Extra Element"} Tag
 *
 * @typedef {object} Edit A change that makes B differ from A.
 * @property {string} on The id of the element to change.
 * @property {string} [css] Declarations added to the element.
 * @property {string} [html] Replaces the element's content.
 *
 * @typedef {Edit & { labels: Tag[], note: string }} Defect An edit that the annotations record.
 *
 * @typedef {{ width: number, height: number, scale: number, format: "webp" | "png" | "jpeg", shownHeight?: number, font?: string }} Device
 *
 * @typedef {object} Screen
 * @property {string} html The reference.
 * @property {Defect[]} defects
 * @property {Edit[]} [unannotated] Visible in B but not recorded, as happens in the real dataset.
 * @property {Partial<Device>} [deviceB] Where B's capture differs from A's.
 *
 * @typedef {{ name: string, slug: string, theme: string, screens: Screen[] }} App
 *
 * @typedef {Map<string, Box>} Layout The box of every visible element that has an id.
 * @typedef {{ a: Layout, b: Layout }} Layouts
 *
 * @typedef {object} Finding What a made-up reviewer reports.
 * @property {string} on The id of the element that it boxes.
 * @property {Tag[]} labels
 * @property {string} note
 * @property {number} confidence
 * @property {"a" | "b"} [side] Box this side only, instead of wherever the element is visible.
 * @property {boolean} [swapped] Write each box under the other side's key.
 *
 * @typedef {object} Reviewer
 * @property {string} name
 * @property {number} wobble The most that an edge of a box strays, as a fraction of the image's width.
 * @property {Record<string, Finding[]>} findings By pair id.
 */

export {};
