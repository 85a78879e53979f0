// Shows a fight in a page: bosskit's own compiler, deck and renderer, on WebAssembly and WebGL2.
//
//     const player = new Player(element, { assets: new URL("tools/", location.href) });
//     await player.open({ files: { "golem.boss": text }, main: "golem.boss" });
//     await player.edit({ "golem.boss": newText });    // the same frame under the new rules
//
// The script runs in a worker, so it cannot freeze the page. If it takes too long or fails, the
// worker is ended, and the next edit starts another. No call rejects because of a script. Each
// resolves once its picture is on the canvas. All strings in the results are the script's own text:
// never treat them as HTML.
import { Devices } from "./devices.mjs";
import { Line } from "./line.mjs";
import { Sounds } from "./sounds.mjs";

/** @import { Order, Reply, Request } from "./protocol.mjs" */
/** @import { Files, Inspection, Opening, Outcome } from "./types.mjs" */
/** @import { Row, Script, State, Trouble } from "./types.mjs" */

/**
 * Something to do when its turn comes.
 * @typedef {object} Job
 * @property {string} topic a later job on the same topic takes its place, unless that is ""
 * @property {() => Promise<any>} run
 * @property {((answer: any) => void)[]} waiters
 */

const LARGEST_SIDE = 4096;
/** How long a busy script may keep another fight from opening. */
const HASTY_SECONDS = 2;

/** @type {State} */
const EMPTY = {
  status: "empty", ending: "", frame: 0, length: 0, outlook: "goes on", rate: 60, paused: false,
  speed: 1, seed: 0, sets: [], bot: "", watching: false, hitShapes: false, trails: false,
  muted: false, hash: "", notice: "", troubles: [],
};
/** @type {Script} */
const NO_SCRIPT = { bots: [], params: [], controls: [], canvas: [4, 3] };

/** @type {(problem: string) => Outcome} */
const failure = (problem) => ({ ok: false, problem });

/** @type {(content: Files[string]) => Promise<string | Uint8Array>} */
async function contentOf(content) {
  if (!(content instanceof URL)) return content;
  const response = await fetch(content);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Fires "state", "script" and "timeline" when the property of that name has changed. */
export class Player extends EventTarget {
  state = EMPTY;
  script = NO_SCRIPT;
  /** @type {Row[]} */
  timeline = [];

  #canvas = document.createElement("canvas");
  #closing = new AbortController();
  #sounds = new Sounds();
  #workerScript;
  #patience;
  #devices;
  /** @type {Line | undefined} */
  #line;
  /** @type {Job[]} the first is under way */
  #jobs = [];

  /** @type {Map<string, string | Uint8Array>} */
  #files = new Map();
  /** @type {Record<string, Files[string] | null>} the edits that have not been sent */
  #edits = Object.create(null);
  /** @type {Omit<Opening, "files"> | undefined} how to start the fight, if none is running */
  #opening;
  #running = false;
  /** The state as the worker last gave it, and the troubles that it does not know of. */
  #reported = EMPTY;
  /** @type {Trouble[]} */
  #troubles = [];
  /** @type {Map<string, string>} the JSON that each event was last fired for */
  #announced = new Map();

  #wantsTick = false;
  #ticking = false;
  /** @type {number | undefined} */
  #lastTick;

  /**
   * @param {HTMLElement} element gets the picture, fitted to the size that the page gives it. While
   *     it has the focus, the keyboard and a gamepad play the fight
   * @param {object} options
   * @param {URL | string} options.assets the folder with tools.wasm, ending in a slash
   * @param {number} [options.patience] the seconds after which a busy script is ended
   */
  constructor(element, { assets, patience = 10 }) {
    super();
    const { signal } = this.#closing;
    this.#workerScript = new URL("player-worker.mjs", new URL(assets, document.baseURI));
    this.#patience = patience;
    this.#devices = new Devices(element, () => this.#wake(), signal);
    this.#canvas.style.cssText = "display: block; width: 100%; height: 100%; object-fit: contain";
    element.append(this.#canvas);
    const observer = new ResizeObserver(() => this.#wake());
    observer.observe(this.#canvas);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /**
   * Starts a new fight. If the script has errors, the first edit that mends them starts it.
   * @type {(opening: Opening) => Promise<Outcome>}
   */
  open({ files, ...opening }) {
    const edits = (this.#edits = Object.assign(Object.create(null), files));
    return this.#queue("open", async () => {
      this.#files.clear();
      this.#opening = opening;
      this.#running = false;
      return this.#applyEdits(edits);
    });
  }

  /**
   * Changes some files, and shows the same frame under the new rules. null deletes a file. If the
   * script has errors, its last good version runs on. Edits that come quickly are made as one.
   * @type {(files: Record<string, Files[string] | null>) => Promise<Outcome>}
   */
  edit(files) {
    const edits = Object.assign(this.#edits, files);
    return this.#queue("edit", () => this.#applyEdits(edits));
  }

  /** Follows a replay's text. A checker's finding opens paused, at its end.
   * @param {string} replay */
  playReplay(replay) {
    return this.#reopen(() => ({ replay }));
  }

  /** Starts again with this bot, or for "" with none. @param {string} bot */
  setBot(bot) {
    return this.#reopen(({ seed, sets }) => ({ bot, seed, sets }));
  }

  /** Shows the same frame as if the fight had begun with this seed.
   * @type {(seed: number) => Promise<Outcome>} */
  setSeed(seed) {
    return this.#ask({ ask: "seed", digits: `${seed}` }, "seed");
  }

  /** Likewise for a param, with its value as a script would write it.
   * @type {(name: string, value: string) => Promise<Outcome>} */
  set(name, value) {
    return this.#ask({ ask: "set", assignment: `${name}=${value}` }, `set ${name}`);
  }

  /** Gives each param the script's own value again. The frame is kept, but not the keys played. */
  resetParams() {
    return this.#reopen((now) => ({ ...now, sets: [] }));
  }

  play() {
    return this.#tell({ ask: "adjust", paused: false });
  }

  pause() {
    return this.#tell({ ask: "adjust", paused: true });
  }

  /** @param {number} frame */
  seek(frame) {
    return this.#tell({ ask: "seek", frame }, "seek");
  }

  /** Pauses, and goes so many frames on, or back. @param {number} frames */
  step(frames) {
    return this.#tell({ ask: "step", frames });
  }

  /** @param {boolean} forward */
  skipPhase(forward) {
    return this.#tell({ ask: "act", action: forward ? "nextPhase" : "lastPhase" });
  }

  /** Goes back to the first frame, and plays. It also tries a script again that was ended. */
  async restart() {
    if (this.#running) await this.#tell({ ask: "act", action: "restart" });
    else await this.#reopen((now) => ({ ...now, frame: 0, paused: false }));
  }

  /** Takes the controls from a bot or a replay. */
  takeOver() {
    return this.#tell({ ask: "act", action: "takeOver" });
  }

  /** @param {number} speed from 1/16 to 32; it goes to the nearest power of two */
  setSpeed(speed) {
    return this.#tell({ ask: "adjust", speed });
  }

  /** @param {boolean} hitShapes */
  showHitShapes(hitShapes) {
    return this.#tell({ ask: "adjust", hitShapes });
  }

  /** @param {boolean} trails */
  showTrails(trails) {
    return this.#tell({ ask: "adjust", trails });
  }

  /** @param {boolean} muted */
  setMuted(muted) {
    return this.#tell({ ask: "adjust", muted });
  }

  /** @returns {Promise<Inspection>} */
  async inspect() {
    const answer = await this.#ask({ ask: "inspect" }, "inspect");
    return answer.actors ? answer : { actors: [], moreActors: 0, variables: [], bullets: [] };
  }

  /** The text of a replay of the fight so far. With no fight, it rejects.
   * @returns {Promise<string>} */
  async replay() {
    const { ok, problem, text } = await this.#ask({ ask: "record" });
    if (!ok) throw new Error(problem);
    return text;
  }

  /** The picture as a PNG. @returns {Promise<Blob | null>} */
  picture() {
    return new Promise((resolve) => this.#canvas.toBlob(resolve));
  }

  close() {
    this.#closing.abort();
    this.#line?.cut("the player is closed");
    this.#sounds.close();
    this.#canvas.remove();
  }

  // ---- Taking turns ----

  /** @type {(topic: string, run: Job["run"]) => Promise<any>} */
  #queue(topic, run) {
    return new Promise((resolve) => {
      const last = this.#jobs.length > 1 ? this.#jobs.at(-1) : undefined;
      if (topic && last?.topic === topic) {
        last.run = run;
        last.waiters.push(resolve);
      } else if (this.#jobs.push({ topic, run, waiters: [resolve] }) === 1) {
        this.#work();
      }
    });
  }

  async #work() {
    for (; this.#jobs.length > 0; this.#jobs.shift()) {
      const { run, waiters } = this.#jobs[0];
      const answer = await run().catch((error) => this.#stop(error.message));
      for (const resolve of waiters) resolve(answer);
    }
  }

  /** @type {(request: Request, topic?: string) => Promise<any>} */
  #ask(request, topic = "") {
    return this.#queue(topic, async () =>
      (this.#running ? this.#send(request) : failure("No fight is running.")));
  }

  /** @type {(request: Request, topic?: string) => Promise<void>} */
  async #tell(request, topic) {
    await this.#ask(request, topic);
  }

  /** @type {(request: Request, files?: Order["files"]) => Promise<any>} */
  async #send(request, files) {
    this.#closing.signal.throwIfAborted();
    const patience = () => (this.#jobs.some(({ topic }, place) => place > 0 && topic === "open")
      ? Math.min(HASTY_SECONDS, this.#patience) : this.#patience);
    this.#line ??= new Line(this.#workerScript);
    const reply = await this.#line.send({ request, files, room: this.#room() }, patience);
    this.#show(reply);
    if (request.ask !== "tick" && request.ask !== "inspect") this.#wake();
    return reply.answer;
  }

  /** @param {string} why */
  #stop(why) {
    this.#line?.cut(why);
    this.#line = undefined;
    const { bot, seed, sets, frame, paused } = this.#reported;
    if (this.#running && this.#opening)
      this.#opening = { main: this.#opening.main, bot, seed, sets, frame, paused };
    const title = "The script was stopped. An edit starts it again.";
    this.#troubles = [{ kind: "stopped", alarming: true, title, text: why }];
    this.#show({ answer: null });
    return failure(`the script was stopped: ${why}`);
  }

  // ---- Opening and editing ----

  /** @type {(edits: Record<string, Files[string] | null>) => Promise<Outcome>} */
  async #applyEdits(edits) {
    if (this.#edits === edits) this.#edits = Object.create(null);
    /** @type {Trouble[]} */
    const troubles = [];
    /** @type {Order["files"]} */
    const changes = new Map(await Promise.all(Object.entries(edits).map(async ([path, content]) => {
      delete edits[path];
      const fetched = content === null ? null : await contentOf(content).catch((error) => {
        const title = "A file cannot be fetched.";
        troubles[0] = { kind: "files", alarming: false, title, text: `${path}: ${error.message}` };
        return null;
      });
      return /** @type {const} */ ([path, fetched]);
    })));
    for (const [path, content] of changes) {
      if (content === null) this.#files.delete(path);
      else this.#files.set(path, content);
    }
    this.#troubles = troubles;
    this.#sounds.forget();
    if (!this.#running) return this.#start();
    const { ok, problem, misfit } = await this.#send({ ask: "reload" }, changes);
    if (!misfit) return { ok, problem };
    const title = "The fight has been played again, with no bot and no keys.";
    this.#troubles.push({ kind: "opening", alarming: false, title, text: problem });
    return this.#startAgain((now) => ({ ...now, bot: "" }));
  }

  /** @type {(how: (now: Partial<Opening>) => Partial<Opening>) => Promise<Outcome>} */
  #reopen(how) {
    return this.#queue("", () => {
      this.#troubles = [];
      return this.#startAgain(how);
    });
  }

  /** @type {(how: (now: Partial<Opening>) => Partial<Opening>) => Promise<Outcome>} */
  #startAgain(how) {
    const now = this.#running ? this.#reported : this.#opening ?? {};
    this.#opening &&= { ...how(now), main: this.#opening.main };
    return this.#start();
  }

  /** @returns {Promise<Outcome>} */
  async #start() {
    if (!this.#opening) return failure("No script has been opened.");
    const { main, paused } = this.#opening;
    const { hitShapes, trails, muted } = this.#reported;
    this.#running = false;
    const request = { ...this.#opening, ask: "open" };
    const { ok, problem, compiled } = await this.#send(request, this.#files);
    if (compiled && !this.#running) await this.#send({ ask: "open", main, paused }, this.#files);
    if (this.#running && (hitShapes || trails || muted))
      await this.#send({ ask: "adjust", hitShapes, trails, muted });
    if (ok) return { ok, problem };

    this.#troubles.push(this.#running
      ? { kind: "opening", alarming: false, title: "It cannot start as asked.", text: problem }
      : { kind: "errors", alarming: true, title: "The script has errors.", text: problem });
    this.#announceState();
    return failure(problem);
  }

  // ---- Showing ----

  /** @returns {[number, number]} */
  #room() {
    const { clientWidth, clientHeight } = this.#canvas;
    const scale = Math.min(devicePixelRatio, LARGEST_SIDE / Math.max(clientWidth, clientHeight));
    return [Math.round(clientWidth * scale) || 1, Math.round(clientHeight * scale) || 1];
  }

  /** @param {Reply} reply */
  #show({ painting, picture, script, timeline }) {
    this.#running = painting !== undefined;
    const { hitShapes, trails, muted } = this.#reported;
    this.#reported = painting?.state ?? { ...EMPTY, hitShapes, trails, muted };
    if (picture || !painting) {
      if (picture) Object.assign(this.#canvas, { width: picture.width, height: picture.height });
      this.#canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(picture ?? null);
    }
    if (painting) {
      this.#sounds.bind(painting.bindings, this.#files, () => this.#announceState());
      this.#sounds.play(painting.bindings, painting.heard);
    }
    this.script = painting ? script ?? this.script : NO_SCRIPT;
    this.timeline = painting ? timeline ?? this.timeline : [];
    this.#announceState();
    if (script || !painting) this.#announce("script");
    if (timeline || !painting) this.#announce("timeline");
  }

  #announceState() {
    const troubles = [...this.#reported.troubles, ...this.#troubles];
    const [text] = this.#sounds.problems.values();
    if (text) troubles.push({ kind: "files", alarming: false, title: "A sound is broken.", text });
    this.state = { ...this.#reported, troubles };
    this.#announce("state");
  }

  /** @param {"state" | "script" | "timeline"} name */
  #announce(name) {
    const json = JSON.stringify(this[name]);
    if (this.#announced.get(name) === json) return;
    this.#announced.set(name, json);
    this.dispatchEvent(new Event(name));
  }

  // ---- Passing time ----

  /** Lets time pass, once for each of the display's frames, until nothing more is happening. */
  async #wake() {
    this.#wantsTick = true;
    if (this.#ticking) return;
    this.#ticking = true;
    this.#lastTick = undefined;
    while (this.#wantsTick) {
      const now = await new Promise(requestAnimationFrame);
      const seconds = (now - (this.#lastTick ?? now)) / 1000;
      this.#lastTick = now;
      this.#wantsTick = false;
      const goesOn = await this.#ask({ ask: "tick", seconds, ...this.#devices.take() });
      this.#wantsTick ||= this.#running && (goesOn === true || !!this.#devices.gamepad);
    }
    this.#ticking = false;
  }
}
