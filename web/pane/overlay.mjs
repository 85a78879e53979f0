// What is laid over the picture: who is playing, how the fight ended, and what is wrong.
import { button, fill, make, nameOfPlace, setText, withCode } from "./dom.mjs";

/** @import { Player } from "../player/player.mjs" */
/** @import { Place, State, Trouble } from "../player/types.mjs" */

/**
 * @param {string} errors as the command prints them
 * @returns {Place | undefined} that of the first
 */
function placeIn(errors) {
  const [, file, line, column] = /^(.+?):(\d+):(\d+): error: /m.exec(errors) ?? [];
  return file ? { file, line: Number(line), column: Number(column) } : undefined;
}

/**
 * @param {Trouble} trouble
 * @param {(place: Place) => void} [onPlace]
 */
function cardOf({ kind, alarming, title, text, place }, onPlace) {
  // An editor shows errors and findings itself, so beside one they need not hide the picture.
  if (onPlace && kind === "finding") return undefined;
  if (kind === "errors") place ??= placeIn(text);
  const open = !onPlace || kind !== "errors";
  return make(
    "div",
    { className: alarming ? "trouble alarming" : "trouble" },
    text
      ? make("details", { open }, make("summary", {}, ...withCode(title)), make("pre", {}, text))
      : make("p", {}, ...withCode(title)),
    place && onPlace && button(nameOfPlace(place), () => onPlace(place), "link"),
  );
}

/** @param {State} state */
function captionOf({ notice, status, ending, troubles }) {
  if (status === "empty" && troubles.length === 0) return "Loading…";
  if (status === "finished") return ending ? `Finished: ${ending}` : "Finished";
  return notice;
}

/**
 * @param {Player} player
 * @param {HTMLElement} picture takes the keys
 * @param {(place: Place) => void} [onPlace]
 */
export function makeOverlay(player, picture, onPlace) {
  const caption = make("span", { role: "status" });
  const action = button("", async () => {
    picture.focus();
    if (player.state.status === "finished") await player.restart();
    else if (player.state.watching) await player.takeOver();
    player.play();
  });
  const troubles = make("div", { className: "troubles", role: "status" });

  function actionLabel() {
    const { status, watching } = player.state;
    if (status === "finished") return "Start again";
    if (status !== "running" || player.script.controls.length === 0) return "";
    if (watching) return "Take over";
    return document.activeElement === picture ? "" : "Play with the keyboard";
  }

  let shownTroubles = "";
  function show() {
    setText(caption, captionOf(player.state));
    setText(action, actionLabel());
    const now = JSON.stringify(player.state.troubles);
    if (now === shownTroubles) return;
    shownTroubles = now;
    fill(troubles, ...player.state.troubles.map((trouble) => cardOf(trouble, onPlace)));
  }
  player.addEventListener("state", show);
  player.addEventListener("script", show);
  picture.addEventListener("focus", show);
  picture.addEventListener("blur", show);
  show();

  const banner = make("div", { className: "banner" }, caption, action);
  return make("div", { className: "overlay" }, banner, troubles);
}
