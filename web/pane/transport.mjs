// The row of buttons under the picture: play, step, speed and what to show.
import { make, setText } from "./dom.mjs";
import { iconButton, setIcon } from "./icons.mjs";

/** @import { Player } from "../player/player.mjs" */

const SPEEDS = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16, 32];

/**
 * @param {number} frame
 * @param {number} rate
 */
export function clockTime(frame, rate) {
  const seconds = Math.floor(frame / rate);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {Player} player */
export function makeTransport(player) {
  const play = iconButton("pause", "Pause", "Space", () =>
    player.state.paused ? player.play() : player.pause());
  play.classList.add("primary");
  const shapes = iconButton("shapes", "Hit shapes", "H", () =>
    player.showHitShapes(!player.state.hitShapes));
  const trails = iconButton("trails", "Bullet trails", "T", () =>
    player.showTrails(!player.state.trails));
  const sound = iconButton("sound", "Mute", "U", () => player.setMuted(!player.state.muted));
  const speed = make(
    "select",
    { ariaLabel: "Speed", title: "Speed (- and =)" },
    ...SPEEDS.map((value) => new Option(value < 1 ? `1/${1 / value}×` : `${value}×`, `${value}`)),
  );
  speed.onchange = () => player.setSpeed(Number(speed.value));
  const time = make("span", { className: "time" });
  const frame = make("span", { className: "frame" });

  let shownSpeed = 0;
  function show() {
    const { state } = player;
    if (state.paused) setIcon(play, "play", "Play", "Space");
    else setIcon(play, "pause", "Pause", "Space");
    if (state.muted) setIcon(sound, "muted", "Turn the sound on", "U");
    else setIcon(sound, "sound", "Mute", "U");
    shapes.ariaPressed = String(state.hitShapes);
    trails.ariaPressed = String(state.trails);
    if (state.speed !== shownSpeed) speed.value = String((shownSpeed = state.speed));
    setText(time, clockTime(state.frame, state.rate));
    setText(frame, `frame ${state.frame}`);
  }
  player.addEventListener("state", show);
  show();

  return make(
    "div",
    { className: "transport", role: "group", ariaLabel: "Playback" },
    play,
    iconButton("restart", "Start again", "R", () => player.restart()),
    iconButton("back", "A frame back", "comma", () => player.step(-1)),
    iconButton("forward", "A frame on", "full stop", () => player.step(1)),
    make("span", { className: "clock" }, time, frame),
    speed,
    shapes,
    trails,
    sound,
  );
}
