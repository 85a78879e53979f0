// The pictures on the pane's buttons, each a stroke on a square of 16.
import { fill, make } from "./dom.mjs";

const SPEAKER = "M2 6h2.5L8 3v10L4.5 10H2z";
const STROKES = {
  play: "M4.5 2.5v11l9-5.5z",
  pause: "M4 3h2v10H4zM10 3h2v10h-2z",
  back: "M10 3.5 5.5 8l4.5 4.5",
  forward: "M6 3.5 10.5 8 6 12.5",
  restart: "M3 8.5a5.2 5.2 0 1 0 1.4-4.1L2.8 6M2.5 2.5v3.7h3.7",
  shapes: "M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M8 1v4M8 11v4M1 8h4M11 8h4",
  trails: "M11.5 2.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4M8 8l-1.2 1.2M4.5 11.5 2.5 13.5",
  sound: `${SPEAKER}M10.5 6a3 3 0 0 1 0 4M12.5 4a6 6 0 0 1 0 8`,
  muted: `${SPEAKER}M11 6.3l3.4 3.4M14.4 6.3 11 9.7`,
};
const SVG = "http://www.w3.org/2000/svg";

/**
 * Gives a button a picture, and words for those who point at it or cannot see it.
 * @param {HTMLButtonElement} button
 * @param {keyof typeof STROKES} icon
 * @param {string} label
 * @param {string} key that does the same while the picture has the focus
 */
export function setIcon(button, icon, label, key) {
  if (button.dataset.icon === icon) return;
  const stroke = document.createElementNS(SVG, "path");
  stroke.setAttribute("d", STROKES[icon]);
  const picture = fill(document.createElementNS(SVG, "svg"), stroke);
  picture.setAttribute("viewBox", "0 0 16 16");
  Object.assign(fill(button, picture), { ariaLabel: label, title: `${label} (${key})` });
  button.dataset.icon = icon;
}

/**
 * @param {keyof typeof STROKES} icon
 * @param {string} label
 * @param {string} key
 * @param {() => unknown} onclick
 */
export function iconButton(icon, label, key, onclick) {
  const button = make("button", { type: "button", className: "icon", onclick });
  setIcon(button, icon, label, key);
  return button;
}
