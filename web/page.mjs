// Plays the Cheese: keys in, 60 steps a second, and the script's own `draw` blocks out.
// In the address, ?bot=hero lets a bot play, and ?frame=N holds the fight at that frame.

import { Fight, toNum } from "./bosskit.mjs";
import { paintFight } from "./paint.mjs";

const FIELD = [320, 224];
const [STEP_MILLISECONDS, MOST_STEPS_AT_ONCE] = [1000 / 60, 6];
const KEYS = {
  left: ["ArrowLeft", "KeyA"],
  right: ["ArrowRight", "KeyD"],
  up: ["ArrowUp", "KeyW"],
  down: ["ArrowDown", "KeyS"],
  shoot: ["Space", "KeyZ"],
};

const query = new URLSearchParams(location.search);
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const status = /** @type {HTMLElement} */ (document.querySelector("#status"));
/** @type {Set<string>} */
const held = new Set();

/** @type {(file: string) => Promise<ArrayBuffer>} */
async function load(file) {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`cannot load ${file}: status ${response.status}`);
  return response.arrayBuffer();
}

/** @type {(fight: Fight) => void} */
function giveKeys(fight) {
  const [left, right, up, down, shoot] = Object.values(KEYS).map((codes) => {
    return +codes.some((code) => held.has(code));
  });
  const move = [right - left, down - up];
  const length = Math.hypot(...move) || 1;
  fight.set("move", move.map((part) => toNum(part / length)));
  fight.set("shoot", [shoot]);
}

/** @type {(fight: Fight) => Promise<void>} */
async function play(fight) {
  const bot = query.get("bot");
  if (bot) fight.startBot(bot);
  let due = await new Promise(requestAnimationFrame);
  for (let going = true; going; ) {
    const now = await new Promise(requestAnimationFrame);
    due = Math.max(due, now - MOST_STEPS_AT_ONCE * STEP_MILLISECONDS);
    // Half a step of slack keeps a 60 Hz screen at one step a frame, whatever its jitter.
    for (; going && due + STEP_MILLISECONDS / 2 < now; due += STEP_MILLISECONDS) {
      if (!bot) giveKeys(fight);
      going = fight.step();
    }
    paintFight(pen, fight, FIELD);
  }
}

/** @type {(fight: Fight, frame: number) => void} */
function holdAt(fight, frame) {
  fight.startBot(query.get("bot") || "hero");
  for (let going = true; going && fight.frame < frame; ) going = fight.step();
  paintFight(pen, fight, FIELD);
  status.textContent = `Frame ${fight.frame}, hash ${fight.hash()}`;
}

/** @type {() => Promise<void>} */
function enterPressed() {
  return new Promise((resolve) => {
    window.onkeydown = (event) => void (event.code === "Enter" && resolve());
  });
}

/** @type {() => Promise<void>} */
async function main() {
  const [code, image] = await Promise.all([load("bosskit.wasm"), load("cheese.bki")]);
  const runtime = await WebAssembly.compile(code);
  for (let seed = 1; ; seed++) {
    const fight = await Fight.create(runtime, image, { seed, looks: true });
    Object.assign(window, { fight }); // to look at from the browser's console
    if (query.has("frame")) return holdAt(fight, Number(query.get("frame")));
    status.textContent = "Shoot the Cheese when it shows its face.";
    await play(fight);
    status.textContent = `You ${fight.ending}. Press Enter to play again.`;
    await enterPressed();
  }
}

addEventListener("keydown", (event) => {
  const isOurs = Object.values(KEYS).some((codes) => codes.includes(event.code));
  if (!isOurs || event.ctrlKey || event.metaKey || event.altKey) return;
  held.add(event.code);
  event.preventDefault();
});
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("blur", () => held.clear());
main().catch((error) => (status.textContent = `Error: ${error.message}`));
