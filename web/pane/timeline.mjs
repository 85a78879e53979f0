// The fight's phases, acts and events along a line, under a slider that seeks.
import { make } from "./dom.mjs";
import { clockTime } from "./transport.mjs";

/** @import { Player } from "../player/player.mjs" */
/** @import { Row } from "../player/types.mjs" */

const FIRST_SPAN_SECONDS = 30;
const MOST_ROWS = 2;
// These are in pixels.
const RULER = 14;
const EVENTS = 6;
const NARROWEST_LABEL = 48;

const HUES = [255, 25, 150, 330, 210, 70, 295];

export class Timeline {
  element;
  #player;
  #canvas = make("canvas");
  #slider = make("input", { type: "range", min: "0", value: "0", ariaLabel: "Timeline" });
  /** How many frames the width stands for. All of an endless fight would be a blur. */
  #span = 0;
  /** The frame at which the fight last ended. */
  #ending = 0;
  /** The length of a fight that is known to end, or 0. It outlasts an edit, to keep the scale. */
  #whole = 0;
  #dragging = false;
  /** Seeks that are not yet answered. Until they are, the slider is ahead of the fight. */
  #seeks = 0;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    this.element = make("div", { className: "timeline" }, this.#canvas, this.#slider);
    this.#slider.oninput = () => this.#seek(this.#slider.valueAsNumber);
    this.#slider.onkeydown = (event) => this.#press(event);
    this.#slider.onpointerdown = () => (this.#dragging = true);
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => {
        this.#dragging = false;
        this.#follow();
      });
    }
    player.addEventListener("state", () => this.#follow());
    player.addEventListener("timeline", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
  }

  /** @param {number} frame */
  async #seek(frame) {
    this.#seeks++;
    this.#slider.valueAsNumber = frame;
    await Promise.all([this.#player.pause(), this.#player.seek(frame)]);
    this.#seeks--;
    this.#follow();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const player = this.#player;
    const seconds = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.shiftKey && seconds) {
      this.#seek(Math.max(0, this.#slider.valueAsNumber + seconds * player.state.rate));
    } else if (event.key === " ") {
      if (player.state.paused) player.play();
      else player.pause();
    } else {
      return;
    }
    event.preventDefault();
  }

  #follow() {
    if (this.#dragging || this.#seeks > 0) return;
    const { frame, length, outlook, rate, status } = this.#player.state;
    let span = FIRST_SPAN_SECONDS * rate;
    while (span > 0 && span <= frame) span *= 2;
    if (outlook !== "looking") this.#whole = outlook === "ends" ? length : 0;
    if (this.#whole > FIRST_SPAN_SECONDS * rate && frame < this.#whole) span = this.#whole;
    // A short fight may be played on for longer, so it fills the width only once it has ended.
    if (status !== "running") this.#ending = length;
    if (length === this.#ending) span = length;
    if (span !== this.#span) {
      this.#span = span;
      this.#slider.max = String(span);
      this.#draw();
    }
    this.#slider.valueAsNumber = frame;
    this.#slider.ariaValueText = `frame ${frame}`;
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    const pen = this.#canvas.getContext("2d");
    if (!pen || this.#span === 0) return;
    const style = getComputedStyle(this.element);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    pen.fillStyle = style.color;
    const scale = width / this.#span;
    this.#drawRuler(pen, scale);

    const { timeline } = this.#player;
    for (const row of timeline.filter(({ kind }) => kind === "events")) {
      const top = height - EVENTS + 2;
      for (const { frame } of row.marks) pen.fillRect(frame * scale, top, 1, EVENTS);
    }
    const rows = timeline.filter(({ kind, marks }) => kind !== "events" && marks.length > 0);
    const rowHeight = (height - RULER - EVENTS) / Math.min(rows.length, MOST_ROWS);
    rows.slice(0, MOST_ROWS).forEach((row, i) => {
      this.#drawRow(pen, scale, row, RULER + i * rowHeight, rowHeight - 1);
    });
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} scale pixels to a frame
   */
  #drawRuler(pen, scale) {
    const { rate } = this.#player.state;
    const seconds = [1, 2, 5, 10, 30, 60, 120, 300].find((s) => s * rate * scale > 60) ?? 1200;
    for (let frame = 0; frame < this.#span; frame += seconds * rate) {
      pen.fillRect(frame * scale, 2, 1, RULER - 4);
      pen.fillText(clockTime(frame, rate), frame * scale + 4, RULER / 2);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} scale
   * @param {Row} row
   * @param {number} top
   * @param {number} height
   */
  #drawRow(pen, scale, row, top, height) {
    const marks = row.marks.filter(({ name }, i) => name !== row.marks[i - 1]?.name);
    const names = [...new Set(marks.map(({ name }) => name))];
    for (const [i, { frame, name }] of marks.entries()) {
      if (frame >= this.#span) break;
      const end = Math.min(marks[i + 1]?.frame ?? this.#player.state.length, this.#span);
      const width = Math.max((end - frame) * scale - 1, 0.5);
      pen.fillStyle = `oklch(0.5 0.1 ${HUES[names.indexOf(name) % HUES.length]})`;
      pen.fillRect(frame * scale, top, width, height);
      if (width < NARROWEST_LABEL) continue;
      const fitting = Math.floor(name.length * (width - 8) / pen.measureText(name).width);
      const label = fitting < name.length ? `${name.slice(0, Math.max(fitting - 2, 0))}…` : name;
      pen.fillStyle = "white";
      pen.fillText(label, frame * scale + 4, top + height / 2 + 0.5, width - 6);
    }
  }
}
