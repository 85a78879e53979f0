// The running fight with its controls: buttons, a timeline, the inspector and sliders for params.
// The playground puts it beside an editor, and `bosskit play --web` shows it alone.
//
//     const pane = new Pane(element, { assets });   // and link pane.css
//     await pane.open({ files, main });
//     await pane.player.edit({ [main]: text });
import { Player } from "../player/player.mjs";
import { fill, make } from "./dom.mjs";
import { makeInspector } from "./inspector.mjs";
import { makeKeys } from "./keys.mjs";
import { makeOverlay } from "./overlay.mjs";
import { makeParams } from "./params.mjs";
import { Tabs } from "./tabs.mjs";
import { Timeline } from "./timeline.mjs";
import { makeTransport } from "./transport.mjs";

/** @import { Opening, Place } from "../player/types.mjs" */

/** @param {Player} player */
function makeBotChooser(player) {
  const chooser = make("select", { ariaLabel: "Who plays", title: "Who plays" });
  chooser.onchange = () => player.setBot(chooser.value);
  let shown = "";
  function show() {
    const { bot, watching } = player.state;
    const now = JSON.stringify([bot, watching, player.script.bots]);
    if (now === shown) return;
    shown = now;
    const bots = player.script.bots.map((name) => new Option(`Bot: ${name}`, name));
    const replay = watching && !bot && make("option", { disabled: true }, "A replay");
    fill(chooser, new Option("You play", ""), ...bots, replay);
    chooser.value = replay ? replay.value : bot;
  }
  player.addEventListener("state", show);
  player.addEventListener("script", show);
  show();
  return chooser;
}

/** @param {Record<string, HTMLElement>} pages by their titles */
function makeDetails(pages) {
  const page = make("div", { className: "page", role: "tabpanel", tabIndex: 0 });
  const tabs = new Tabs("About the fight", (title) => {
    fill(page, pages[title]).ariaLabel = title;
  });
  for (const title of Object.keys(pages)) tabs.add(title);
  tabs.choose(Object.keys(pages)[0]);
  return make("div", { className: "details" }, tabs.element, page);
}

export class Pane {
  player;
  /** The element that takes the fight's keys while it has the focus. */
  picture = make("div", {
    className: "picture",
    tabIndex: 0,
    role: "application",
    ariaLabel: "The fight. Space pauses, and Tab leaves it",
  });

  /**
   * @param {HTMLElement} element which must get its size from the page
   * @param {object} options
   * @param {URL} options.assets the player's folder
   * @param {(place: Place) => void} [options.onPlace] shows a line of the script
   * @param {number} [options.patience] as for the player
   */
  constructor(element, { assets, onPlace, patience }) {
    const player = (this.player = new Player(this.picture, { assets, patience }));
    const overlay = makeOverlay(player, this.picture, onPlace);
    const transport = makeTransport(player);
    transport.querySelector("select")?.before(makeBotChooser(player));
    const parts = make(
      "div",
      { className: "parts" },
      make("div", { className: "stage" }, this.picture, overlay),
      make("div", { className: "controls" }, transport, new Timeline(player).element),
      makeDetails({
        Inspector: makeInspector(player, onPlace),
        Params: makeParams(player),
        Keys: makeKeys(player),
      }),
    );
    player.addEventListener("script", () => {
      const [width, height] = player.script.canvas;
      parts.classList.toggle("tall", height > width);
    });
    fill(element, parts).classList.add("pane");
  }

  /**
   * Starts a new fight. For someone who has asked their system for less motion, it starts paused.
   * @param {Opening} opening
   */
  open(opening) {
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const { paused = calm, frame, replay } = opening;
    // Before its first step, a fight has no actors to show.
    const start = calm && !replay ? 1 : undefined;
    return this.player.open({ ...opening, paused, frame: frame ?? start });
  }
}
