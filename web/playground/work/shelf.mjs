// The user's scripts, kept in the browser's local storage, each under a key of its own. A script
// that storage refuses is held in memory, and offered again at each later save.
import { readProject, writeProject } from "./project.mjs";

/** @import { Project } from "./project.mjs" */

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} json
 * @property {number} time of its last change
 * @property {boolean} stored
 * @property {Project} [project] absent if it cannot be read
 * @property {string} [problem] why not
 */

const PREFIX = "bosskit.script.";

export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** @returns {Record<string, string>} Where storage is forbidden, even to name it throws. */
function storage() {
  try {
    return localStorage;
  } catch {
    return {};
  }
}

export class Shelf {
  /** @type {Map<string, string>} */
  #refused = new Map();
  /** @type {Map<string, string>} What this tab last read or wrote. */
  #seen = new Map();

  /** Whether closing the page now would lose something. */
  get atRisk() {
    return this.#refused.size > 0;
  }

  /** @returns {Entry[]} the newest first */
  list() {
    const keys = Object.keys(storage()).filter((key) => key.startsWith(PREFIX));
    const ids = new Set([...keys.map((key) => key.slice(PREFIX.length)), ...this.#refused.keys()]);
    return [...ids].flatMap((id) => this.#entry(id) ?? []).sort((a, b) => b.time - a.time);
  }

  /** @param {string} id */
  take(id) {
    const entry = this.#entry(id);
    if (entry?.stored) this.#seen.set(id, entry.json);
    return entry;
  }

  /**
   * @param {string} id
   * @param {Project} project
   * @returns {string} its id, which is a new one if another tab has changed the stored script
   */
  save(id, project) {
    if (this.#changedElsewhere(id)) {
      this.#refused.delete(id);
      id = newId();
    }
    this.#refused.set(id, writeProject(Object.assign({ time: Date.now() }, project)));
    this.#flush();
    return id;
  }

  /** @param {string} id */
  remove(id) {
    this.#refused.delete(id);
    delete storage()[PREFIX + id];
    this.#flush();
  }

  /** @param {string} id */
  #changedElsewhere(id) {
    const stored = storage()[PREFIX + id];
    return stored !== undefined && stored !== this.#seen.get(id);
  }

  #flush() {
    for (const [id, json] of this.#refused) {
      if (this.#changedElsewhere(id)) continue;
      try {
        localStorage.setItem(PREFIX + id, json);
      } catch {
        continue;
      }
      this.#seen.set(id, json);
      this.#refused.delete(id);
    }
  }

  /**
   * @param {string} id
   * @returns {Entry | undefined}
   */
  #entry(id) {
    const json = this.#refused.get(id) ?? storage()[PREFIX + id];
    if (json === undefined) return undefined;
    const entry = { id, json, time: 0, stored: !this.#refused.has(id) };
    try {
      return { ...entry, project: readProject(json), time: Number(JSON.parse(json).time) || 0 };
    } catch (error) {
      return { ...entry, problem: /** @type {Error} */ (error).message };
    }
  }
}
