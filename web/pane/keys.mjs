// Lists what each key does while the picture has the focus.
import { fill, make } from "./dom.mjs";

/** @import { Player } from "../player/player.mjs" */

const PLAYBACK = [
  { keys: "Space", effect: "pause or play" },
  { keys: "Enter", effect: "take over from a bot or a replay" },
  { keys: "R", effect: "start again" },
  { keys: ", .", effect: "a frame back or on; with Shift, a second" },
  { keys: "- =", effect: "slower, faster" },
  { keys: "P", effect: "the next phase; with Shift, the last" },
  { keys: "[ ] \\", effect: "loop from here, up to here; stop looping" },
  { keys: "H T U", effect: "hit shapes, trails, sound" },
  { keys: "Tab", effect: "leave the picture" },
];

/** @param {{keys: string, effect: string}[]} controls */
function listOf(controls) {
  const pairs = controls.flatMap(({ keys, effect }) => [
    make("dt", {}, make("kbd", {}, keys)),
    make("dd", {}, effect),
  ]);
  return make("dl", {}, ...pairs);
}

/** @param {Player} player */
export function makeKeys(player) {
  const element = make("div", { className: "keys" });
  function show() {
    const { controls } = player.script;
    fill(
      element,
      make("h3", {}, "This script"),
      controls.length ? listOf(controls) : make("p", { className: "hint" }, "It takes no keys."),
      make("h3", {}, "Playback"),
      listOf(PLAYBACK),
    );
  }
  player.addEventListener("script", show);
  show();
  return element;
}
