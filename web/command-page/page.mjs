// The page of `bosskit play --web`: the player, kept in step with the files that the command holds.
import { Pane } from "../pane/pane.mjs";
import { download } from "../playground/work/downloads.mjs";

/** @import { Files, Opening } from "../player/types.mjs" */

/**
 * What web/command/server.mjs sends as the page connects, and after each change.
 * @typedef {object} Listing
 * @property {Omit<Opening, "files"> & {speed?: number}} opening
 * @property {[path: string, version: string | null][]} files null for one that is not there
 */

const element = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));
const pane = new Pane(element("pane"), { assets: new URL(".", location.href) });

/** @type {Map<string, string | null>} Of the files that the player has been given. */
const versions = new Map();
let following = Promise.resolve();
let replayName = "";

/** @param {string} text */
const warn = (text) => Object.assign(element("warning"), { textContent: text, hidden: !text });

/** @type {(path: string) => Promise<Uint8Array | null>} */
async function fetchFile(path) {
  const response = await fetch(`file?${new URLSearchParams({ path })}`);
  return response.ok ? new Uint8Array(await response.arrayBuffer()) : null;
}

/**
 * A file that has left the listing is kept: while a script has errors, the last good one runs on.
 * @param {Listing} listing
 */
async function follow({ opening: { speed, ...opening }, files }) {
  const isFirst = !versions.size;
  const changed = files.filter(([path, version]) => versions.get(path) !== version);
  const contents = await Promise.all(changed.map(
    async ([path, version]) => /** @type {const} */ ([path, version && await fetchFile(path)])));
  // One that left the listing before it was fetched must be fetched if it comes back.
  changed.forEach(([path, version], i) => versions.set(path, contents[i][1] ? version : null));
  warn("");
  if (isFirst) {
    document.title = `${opening.main} - bosskit`;
    element("script").textContent = opening.main;
    replayName = `${opening.main.replace(/\.\w+$/, "")}.replay`;
    pane.picture.focus();
    const present = /** @type {Files} */ (Object.fromEntries(contents.filter(([, has]) => has)));
    await pane.open({ ...opening, files: present });
    if (speed) await pane.player.setSpeed(speed);
  } else if (changed.length) {
    await pane.player.edit(Object.fromEntries(contents));
  }
}

element("record").onclick = () => pane.player.replay()
  .then((text) => download(replayName, text), ({ message }) => warn(message));

const lose = () => void warn("bosskit play has stopped, so your edits no longer show here.");
const changes = new EventSource("changes");
changes.onerror = lose;
changes.onmessage = (/** @type {MessageEvent<string>} */ { data }) => {
  following = following.then(() => follow(JSON.parse(data))).catch(lose);
};
