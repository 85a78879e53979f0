// The files that a script on disk needs, read again whenever one of them changes.
import { createHash } from "node:crypto";
import { readFileSync, realpathSync, statSync } from "node:fs";
import { posix, resolve, sep } from "node:path";

/** As much as the tools read of a model, which is the largest kind. */
const MOST_BYTES = 256 << 20;
/** What the player can use. A script could name any file at all. */
const PLAYABLE = /\.(boss|xml|obj|mtl|png|wav)$/i;

/** @typedef {{stamp: string, bytes?: Buffer, version: string | null}} Held With no bytes, null. */

/** @type {(path: string) => string} Changes when the file does. */
function stampOf(path) {
  try {
    const { ino, size, mtimeNs, ctimeNs } = statSync(path, { bigint: true });
    return `${ino} ${size} ${mtimeNs} ${ctimeNs}`;
  } catch {
    return "absent";
  }
}

/**
 * Reads a file, unless it is not one to give to a browser.
 * @param {string} path from the current folder, which is the script's
 * @param {boolean} isMain the user has named it, so it may be called anything
 */
function readPlayable(path, isMain) {
  const folder = realpathSync(".");
  const real = realpathSync(path);
  if (real !== resolve(folder, path) && !real.startsWith(folder + sep) && !isMain)
    throw new Error("it is a link that leads out of the script's folder");
  if (!PLAYABLE.test(real) && !isMain) throw new Error("it is no script, model, picture or sound");
  const status = statSync(real);
  if (!status.isFile()) throw new Error("it is not a regular file");
  if (status.size > MOST_BYTES) throw new Error(`it is over the limit of ${MOST_BYTES >> 20} MB`);
  return readFileSync(real);
}

export class ScriptFiles {
  /** @type {Map<string, Held>} By path from the script's folder. */
  held = new Map();
  #main;
  #list;
  #lastStamps = "";

  /**
   * @param {string} main the script, which is in the current folder
   * @param {() => Iterable<string>} list gives the paths of all that it needs
   */
  constructor(main, list) {
    this.#main = main;
    this.#list = list;
    this.#readAll();
  }

  /**
   * Reads the files again if any has changed, and says whether it did. It first waits for a call
   * at which nothing more has, since an editor may be halfway through saving.
   */
  refresh() {
    const stamps = [...this.held.keys()].map(stampOf).join();
    const isSettled = stamps === this.#lastStamps;
    this.#lastStamps = stamps;
    const held = [...this.held.values()].map(({ stamp }) => stamp).join();
    if (!isSettled || stamps === held) return false;
    this.#readAll();
    return true;
  }

  /** Lists them again after any reading, since a file that was just read may name others. */
  #readAll() {
    for (let hasRead = true; hasRead;) {
      const before = this.held;
      const paths = [...this.#list()].map((path) => posix.normalize(path.replaceAll(sep, "/")));
      this.held = new Map([...new Set(paths)].map((path) => [path, this.#read(path)]));
      hasRead = [...this.held].some(([path, held]) => held !== before.get(path));
    }
  }

  /** @type {(path: string) => Held} */
  #read(path) {
    const stamp = stampOf(path);
    const known = this.held.get(path);
    if (known?.stamp === stamp) return known;
    try {
      const bytes = readPlayable(path, path === this.#main);
      return { stamp, bytes, version: createHash("sha256").update(bytes).digest("base64url") };
    } catch (error) {
      // The player reports a missing file, as the viewer does.
      const { message } = /** @type {Error} */ (error);
      if (stamp !== "absent") console.error(`bosskit: warning: not serving ${path}: ${message}`);
      return { stamp, version: null };
    }
  }
}
