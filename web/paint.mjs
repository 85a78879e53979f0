// Paints the flat commands of std/draw.boss on a canvas, reading their fields in its order. It
// leaves out 3D, images other than "@glow", tints and sound.

import { fromAngle, fromNum } from "./bosskit.mjs";

/** @typedef {import("./bosskit.mjs").Fight} Fight */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{place: DOMMatrix, opacity: number, layer: number}} Group */
/** @typedef {Group & {blend: number, onScreen: boolean, paint: (pen: Pen) => void}} Item */

const [USUAL_LAYER, CHARACTER_LAYER, HUD_LAYER] = [-32768, 10, 220];
/** @type {GlobalCompositeOperation[]} */
const BLENDS = ["source-over", "lighter", "multiply"];
/** @type {CanvasTextAlign[]} */
const ALIGNS = ["left", "center", "right"];

/** @type {(color: number) => string} */
const css = (color) => "#" + (color >>> 0).toString(16).padStart(8, "0");
/** @type {(words: Int32Array, from: number, count: number) => number[]} */
const nums = (words, from, count) => Array.from(words.subarray(from, from + count), fromNum);
/** @type {(angle: number) => number} */
const degrees = (angle) => (fromAngle(angle) * 180) / Math.PI;
/** @type {(seed: number) => number} From 0 to 1, and the same for the same seed. */
const noise = (seed) => Math.abs(Math.sin(seed * 12.9898) * 43758.5453) % 1;

/** @type {(pen: Pen, color: number, outline: number, glow: number) => void} */
function finishShape(pen, color, outline, glow) {
  const { a, b } = pen.getTransform();
  pen.fillStyle = pen.strokeStyle = pen.shadowColor = css(color);
  pen.shadowBlur = glow * Math.hypot(a, b) * 1.5;
  pen.lineWidth = outline;
  if (outline) pen.stroke();
  else pen.fill();
}

/** @type {(pen: Pen, at: number[], size: number[], color: number) => void} */
function paintGlow(pen, [x, y], [width, height], color) {
  const fade = pen.createRadialGradient(0, 0, 0, 0, 0, 0.5);
  fade.addColorStop(0, css(color));
  fade.addColorStop(0.5, css((color & ~255) | ((color & 255) >> 2)));
  fade.addColorStop(1, css(color & ~255));
  pen.save();
  pen.transform(width, 0, 0, height, x, y);
  pen.fillStyle = fade;
  pen.fillRect(-0.5, -0.5, 1, 1);
  pen.restore();
}

/** @type {Record<string, (pen: Pen, words: Int32Array, fight: Fight) => void>} */
const shapes = {
  circle(pen, words) {
    const [x, y, radius, , outline, glow] = nums(words, 0, 6);
    pen.arc(x, y, Math.max(radius - outline / 2, 0), 0, 2 * Math.PI);
    finishShape(pen, words[3], outline, glow);
  },
  rect(pen, words) {
    const [x, y, width, height, , , corner, outline, glow] = nums(words, 0, 9);
    const [right, bottom] = [Math.abs(width - outline) / 2, Math.abs(height - outline) / 2];
    const radius = Math.max(Math.min(corner, right, bottom), 0);
    pen.translate(x, y);
    pen.rotate(fromAngle(words[5]));
    pen.moveTo(0, -bottom);
    pen.arcTo(right, -bottom, right, 0, radius);
    pen.arcTo(right, bottom, 0, bottom, radius);
    pen.arcTo(-right, bottom, -right, 0, radius);
    pen.arcTo(-right, -bottom, 0, -bottom, radius);
    pen.closePath();
    finishShape(pen, words[4], outline, glow);
  },
  line(pen, words) {
    const [x, y, toX, toY, , width, glow] = nums(words, 0, 7);
    pen.lineCap = "round";
    pen.moveTo(x, y);
    pen.lineTo(toX, toY);
    finishShape(pen, words[4], width, glow);
  },
  triangle(pen, words) {
    for (const at of [0, 2, 4]) pen.lineTo(fromNum(words[at]), fromNum(words[at + 1]));
    finishShape(pen, words[6], 0, 0);
  },
  sprite(pen, words, fight) {
    const size = nums(words, 3, 2).map((side) => side * fromNum(words[5]));
    if (fight.text(words[0]) === "@glow") paintGlow(pen, nums(words, 1, 2), size, words[16]);
  },
  sparks(pen, words) {
    const [, , age, count, life, over, seed] = words;
    const [x, y, , , , , , speed, , , pullX, pullY, , radius, size, endSize] = nums(words, 0, 16);
    for (let i = 0; i < count; i++) {
      const since = age - ((over < 0 ? life : over) * i) / count;
      const lived = over < 0 ? (since + life) % life : since;
      if (lived < 0 || lived >= life) continue;
      const [way, pace, start] = [0.1, 0.2, 0.3].map((salt) => noise(seed + i + salt));
      const angle = fromAngle(words[8]) + fromAngle(words[9]) * (way * 2 - 1);
      const far = radius * start + (speed * lived * (1 + pace)) / 2;
      const fall = (lived * lived) / 2;
      const [fromX, fromY] = [x + pullX * fall, y + pullY * fall];
      const at = [fromX + Math.cos(angle) * far, fromY + Math.sin(angle) * far];
      const across = size + ((endSize - size) * lived) / life;
      paintGlow(pen, at, [across, across], words[16]);
    }
  },
  label(pen, words, fight) {
    let next = 3;
    const text = fight.text(words[0]).replace(/\{(\d*)\}/g, (_, width) => {
      return String(words[next++]).padStart(+width, width[0] === "0" ? "0" : " ");
    });
    pen.font = `bold ${fromNum(words[6])}px sans-serif`;
    pen.textBaseline = "middle";
    pen.textAlign = ALIGNS[words[8]];
    pen.fillStyle = css(words[7]);
    pen.fillText(text, fromNum(words[1]), fromNum(words[2]));
  },
  bar(pen, words) {
    const [x, y, width, height, fill] = nums(words, 0, 5);
    pen.fillStyle = css(words[6]);
    pen.fillRect(x, y, width, height);
    pen.fillStyle = css(words[5]);
    pen.fillRect(x, y, width * Math.min(Math.max(fill, 0), 1), height);
  },
};

/** A shape's last fields are opacity, blend (but for a label or a bar), layer and space.
 * @type {(name: string, words: Int32Array, group: Group, fight: Fight) => Item} */
function shapeItem(name, words, group, fight) {
  const blends = name !== "label" && name !== "bar";
  const [opacity, blend] = words.subarray(blends ? -7 : -6);
  const [ownLayer, space] = words.subarray(-5);
  const onScreen = space !== 0;
  const layers = [ownLayer, group.layer, onScreen ? HUD_LAYER : CHARACTER_LAYER];
  return {
    place: group.place,
    opacity: group.opacity * fromNum(opacity),
    layer: layers.filter((layer) => layer !== USUAL_LAYER)[0],
    blend: blends ? blend : 0,
    onScreen,
    paint: (pen) => shapes[name](pen, words, fight),
  };
}

/** @type {(words: ArrayLike<number>, size: number[]) => Item} */
function sheetItem(words, [width, height]) {
  const [top, bottom, opacity, blend, layer] = Array.from(words);
  /** @param {Pen} pen */
  const paint = (pen) => {
    const fade = pen.createLinearGradient(0, 0, 0, height);
    fade.addColorStop(0, css(top));
    fade.addColorStop(1, css(bottom || top));
    pen.fillStyle = fade;
    pen.fillRect(0, 0, width, height);
  };
  return { place: new DOMMatrix(), opacity: fromNum(opacity), layer, blend, onScreen: true, paint };
}

/** @type {(words: Int32Array, outer: Group) => Group} */
function innerGroup(words, outer) {
  const [x, y, , , , , scale, opacity] = nums(words, 0, 8);
  return {
    place: outer.place.translate(x, y).rotate(degrees(words[3])).scale(scale),
    opacity: outer.opacity * opacity,
    layer: words[9] === USUAL_LAYER ? outer.layer : words[9],
  };
}

/** @type {(words: Int32Array, size: number[]) => DOMMatrix} */
function cameraOf(words, [width, height]) {
  const [x, y, zoom] = nums(words, 0, 3);
  const centred = new DOMMatrix().translate(width / 2, height / 2);
  return centred.scale(zoom).rotate(-degrees(words[3])).translate(-x, -y);
}

/** Paints the fight as it is now.
 * @param {Pen} pen @param {Fight} fight @param {number[]} size the script's `field` */
export function paintFight(pen, fight, size) {
  const groups = [{ place: new DOMMatrix(), opacity: 1, layer: USUAL_LAYER }];
  const items = [];
  let [camera, background] = [new DOMMatrix(), "black"];
  for (const { name, values } of fight.draw()) {
    if (name in shapes) items.push(shapeItem(name, values, groups[0], fight));
    else if (name === "sheet") items.push(sheetItem(values, size));
    else if (name === "begin_group") groups.unshift(innerGroup(values, groups[0]));
    else if (name === "end_group" && groups.length > 1) groups.shift();
    else if (name === "camera_2d") camera = cameraOf(values, size);
    else if (name === "background") background = css(values[0]);
  }
  pen.fillStyle = background;
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  const screen = new DOMMatrix().scale(pen.canvas.width / size[0]);
  for (const item of items.sort((a, b) => a.layer - b.layer)) {
    if (item.opacity <= 0) continue;
    pen.save();
    pen.setTransform((item.onScreen ? screen : screen.multiply(camera)).multiply(item.place));
    pen.globalAlpha = Math.min(item.opacity, 1);
    pen.globalCompositeOperation = BLENDS[item.blend];
    pen.beginPath();
    item.paint(pen);
    pen.restore();
  }
}
