// The language server, the checker and the other tools, for a page. Each runs in a worker, on
// files that are held in memory, so no script can freeze the page.
//
//     const tools = new Tools(new URL("tools/", document.baseURI));
//     const files = new Map([["golem.boss", text]]);
//     const { verdict, findings } = await tools.check(files, "golem.boss", { signal, onProgress });

/** @typedef {ReadonlyMap<string, string | Uint8Array>} Files By path, such as "art/boss.png". */

/**
 * Something to show at a line.
 * @typedef {object} Finding
 * @property {"error" | "warning" | "note"} severity A note is a thing that is not proved.
 * @property {string} file A key of the Files, or else a file of the standard library.
 * @property {number} line From 1, like the column, which counts code points.
 * @property {number} column
 * @property {string} message
 * @property {string} [replay] The text of a replay that leads there.
 * @property {number} [frame] The frame of that replay on which it goes wrong.
 */

/**
 * What every job gives. Its verdict is "error" if the script does not build, or if the question
 * cannot be put to it; the report then says why.
 * @template {string} Verdict
 * @typedef {object} Outcome
 * @property {Verdict | "error"} verdict
 * @property {string} report As the command would print it.
 * @property {Finding[]} findings The worst first.
 */

/** @typedef {Outcome<"proved" | "none-found" | "suspected" | "fault">} Checked */
/** @typedef {Outcome<"dodgeable" | "not-found" | "impossible"> & {replay?: string}} Dodged
 * The replay is the way through. */
/** @typedef {{name: string, file: string, line: number, passed: boolean,
 *             finding?: Finding}} Test */
/** @typedef {Outcome<"passed" | "failed" | "no-tests"> & {tests?: Test[]}} Tested */
/** @typedef {Outcome<"imported"> & {script?: string}} Imported */
/** @typedef {Outcome<"built"> & {source?: string, header?: string}} Built */

/**
 * @typedef {object} JobOptions
 * @property {AbortSignal} [signal] Stops the job at once, which then rejects with its reason.
 * @property {(text: string) => void} [onProgress] Gets a short line, a few times a second.
 */

// These are as on the command line. Each of `sets` is "NAME=VALUE".
/** @typedef {JobOptions & {sets?: string[], seed?: number}} TestOptions */
/** @typedef {TestOptions & {bot?: string, seconds?: number, states?: number,
 *     prove?: boolean}} CheckOptions */
/** @typedef {TestOptions & {input?: string, frames?: number, speed?: number, radius?: number,
 *     runs?: number, seconds?: number}} DodgeOptions */

const FOLDER = "/fight/";
const ROOT = `file://${FOLDER}`;
const FILE_CHANGED = 2;

/** @type {(path: string) => string} What the language server calls a file. */
export const uriOf = (path) => ROOT + path.split("/").map(encodeURIComponent).join("/");

/** @type {(uri: string) => string | undefined} */
export const pathOf = (uri) =>
  uri.startsWith(ROOT) ? decodeURIComponent(uri.slice(ROOT.length)) : undefined;

/** @type {(folder: URL) => Worker} */
const startWorker = (folder) => new Worker(new URL("worker.mjs", folder), { type: "module" });

/** @type {(event: ErrorEvent) => Error} A worker that cannot be fetched gives no message. */
const errorOf = (event) => new Error(event.message || "cannot load bosskit's tools");

/** The Language Server Protocol, with each message as JSON text and no header. */
export class LanguageServer {
  #worker;
  /** @type {Set<(message: string) => void>} */
  #listeners = new Set();
  /** @type {Files} */
  #files = new Map();

  /**
   * @param {URL} folder
   * @param {(error: Error) => void} onFailure
   */
  constructor(folder, onFailure) {
    this.#worker = startWorker(folder);
    this.#worker.onerror = (event) => onFailure(errorOf(event));
    this.#worker.onmessage = ({ data }) => {
      if ("failure" in data) onFailure(new Error(data.failure));
      else for (const listener of this.#listeners) listener(data.message);
    };
  }

  /** @param {string} message */
  send(message) {
    this.#worker.postMessage({ message });
  }

  /** @param {(message: string) => void} listener */
  subscribe(listener) {
    this.#listeners.add(listener);
  }

  /** @param {(message: string) => void} listener */
  unsubscribe(listener) {
    this.#listeners.delete(listener);
  }

  /**
   * Gives it the files that are not open as documents, in place of those that it had.
   * @param {Files} files
   */
  setFiles(files) {
    const changes = [...new Set([...this.#files.keys(), ...files.keys()])]
      .filter((path) => this.#files.get(path) !== files.get(path))
      .filter((path) => /\.(boss|xml|obj)$/i.test(path))
      .map((path) => ({ uri: uriOf(path), type: FILE_CHANGED }));
    this.#files = new Map(files);
    const method = "workspace/didChangeWatchedFiles";
    const message = JSON.stringify({ jsonrpc: "2.0", method, params: { changes } });
    this.#worker.postMessage({ files: this.#files, folder: FOLDER, message });
  }

  close() {
    this.#worker.terminate();
  }
}

export class Tools {
  #folder;

  /** @param {URL} folder that holds worker.mjs, tools.mjs and tools.wasm; it ends with a slash */
  constructor(folder) {
    this.#folder = folder;
  }

  /**
   * Starts a server, to which messages can be sent at once. Its root is `uriOf("")`.
   * @param {(error: Error) => void} onFailure is called if it cannot load, or stops
   */
  languageServer(onFailure) {
    return new LanguageServer(this.#folder, onFailure);
  }

  /** @type {(files: Files, path: string, options?: CheckOptions) => Promise<Checked>} */
  check(files, path, options) {
    return this.#run("check", files, path, options);
  }

  /** @type {(files: Files, path: string, options?: DodgeOptions) => Promise<Dodged>} */
  dodge(files, path, options) {
    return this.#run("dodge", files, path, options);
  }

  /** @type {(files: Files, path: string, options?: TestOptions) => Promise<Tested>} */
  test(files, path, options) {
    return this.#run("test", files, path, options);
  }

  /**
   * Turns a BulletML file into a script. Give its bytes, since XML names its own encoding.
   * @type {(files: Files, path: string, options?: JobOptions) => Promise<Imported>}
   */
  importBulletML(files, path, options) {
    return this.#run("import", files, path, options);
  }

  /**
   * Compiles a script to NAME.c and NAME.h, where NAME is the script's own.
   * @type {(files: Files, path: string, options?: JobOptions) => Promise<Built>}
   */
  buildC(files, path, options) {
    return this.#run("build", files, path, options);
  }

  /**
   * Turns each file's bytes into text, as the command would. A problem can follow a colon.
   * @param {Files} files
   * @returns {Promise<{text?: string, problem?: string}[]>} in the files' order
   */
  decode(files) {
    return this.#order({ files: new Map(files), decode: [...files.keys()] });
  }

  /**
   * @template Result
   * @param {string} tool
   * @param {Files} files
   * @param {string} path
   * @param {JobOptions} options
   * @returns {Promise<Result>}
   */
  #run(tool, files, path, { signal, onProgress, ...options } = {}) {
    const job = { ...options, tool, path };
    return this.#order({ files: new Map(files), job }, { signal, onProgress });
  }

  /**
   * Each order has a worker of its own, so that a stop is immediate and its memory is given back.
   * @template Result
   * @param {object} order as worker.mjs takes it
   * @param {JobOptions} options
   * @returns {Promise<Result>}
   */
  async #order(order, { signal, onProgress } = {}) {
    signal?.throwIfAborted();
    const worker = startWorker(this.#folder);
    const ended = new AbortController();
    try {
      return await new Promise((resolve, reject) => {
        signal?.addEventListener("abort", () => reject(signal.reason), { signal: ended.signal });
        worker.onerror = (event) => reject(errorOf(event));
        worker.onmessage = ({ data }) => {
          if ("progress" in data) onProgress?.(data.progress);
          else if ("failure" in data) reject(new Error(data.failure));
          else resolve(data.result);
        };
        worker.postMessage(order);
      });
    } finally {
      ended.abort();
      worker.terminate();
    }
  }
}
