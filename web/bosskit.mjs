// bosskit's runtime for JavaScript. It follows bosskit.h: values are arrays of 32-bit words.
//
//     const runtime = await WebAssembly.compileStreaming(fetch("bosskit.wasm"));
//     const fight = await Fight.create(runtime, await (await fetch("golem.bki")).arrayBuffer());
//     fight.set("player", [toNum(200), toNum(560)]);
//     while (fight.step()) for (const event of fight.events()) react(event);
//
// What C reports as an error is thrown as an Error. So is a fault in the script.

/** @typedef {"best" | "scalar" | "simd128"} Kernel */
/** @typedef {{name: string, actor: number, values: Int32Array}} FightEvent */
/** @typedef {FightEvent & {call?: number}} QueuedEvent
 * One that begins or cancels a call of an `extern act` has that call's identity. */
/** @typedef {{name: string, count: number, radius: number, length: number, warn: number,
 *             x: Int32Array, y: Int32Array, angle: Int32Array, speed: Int32Array,
 *             born: Int32Array}} Bullets */
/** @typedef {(name: string, actor: number, args: Int32Array) => ArrayLike<number>} Answer
 * As in C, `args` starts with the arguments, and does not say where they end. */
/** @typedef {{seed?: number, looks?: boolean, standIns?: boolean, kernel?: Kernel,
 *             answer?: Answer}} Options */
/** @typedef {string | number} Name A name in the script, or its id. */

const KERNELS = { best: 0, scalar: 1, simd128: 5 };
const KINDS = { variable: 1, message: 2, actor: 4, bullet: 5, bot: 12 };
const [FINISHED, FAULTED] = [1, 2];
const [PAGE, ALIGNMENT] = [65536, 64];

/** @type {(number: number) => number} A number as a 16.16 `num`. */
export const toNum = (number) => Math.round(number * 65536);
/** @type {(word: number) => number} */
export const fromNum = (word) => word / 65536;
/** @type {(word: number) => number} An `angle` in radians. */
export const fromAngle = (word) => (word / 2 ** 32) * 2 * Math.PI;

export class Fight {
  /**
   * Starts a fight in an instance of its own, which is collected with it.
   * @param {WebAssembly.Module} runtime bosskit.wasm
   * @param {ArrayBuffer | Uint8Array} image from `bosskit build -o NAME.bki`
   * @param {Options} options as in bk_def; `answer` answers the script's `extern fn`s
   * @returns {Promise<Fight>}
   */
  static async create(runtime, image, options = {}) {
    /** @type {Record<string, (context: number, ...rest: number[]) => void>} */
    const host = {
      answer: (_, id, actor, args, result) => fight.onAnswer(id, actor, args, result),
      command: (_, command) => fight.onCommand(command),
    };
    const instance = await WebAssembly.instantiate(runtime, { host });
    const fight = new Fight(instance.exports, new Uint8Array(image), options);
    return fight;
  }

  /** @private
   * @param {WebAssembly.Exports} exports @param {Uint8Array} image @param {Options} options */
  constructor(exports, image, options) {
    const { seed = 0, looks = false, standIns = false, kernel = "best", answer } = options;
    if (!(kernel in KERNELS)) throw new Error(`there is no kernel \`${kernel}\``);
    /** @private */
    this.c = /** @type {Record<string, (...args: number[]) => number>} */ (exports);
    /** @private */
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    /** @private */
    this.answer = answer;
    /** @private @type {unknown[]} What `answer` has thrown during this call. */
    this.thrown = [];
    /** @private @type {FightEvent[]} */
    this.commands = [];
    /** @private @type {Map<number, {name: string, words: number}>} */
    this.described = new Map();
    /** @private */
    this.at = this.c.bk_web_fight();

    const imageAt = this.allocate(image.length);
    new Uint8Array(this.memory.buffer).set(image, imageAt);
    const size = this.c.bk_web_memory_size(imageAt, image.length, +looks);
    /** @private For values and snapshots on their way in or out. */
    this.spareSize = size + PAGE;
    /** @private */
    this.spare = this.allocate(this.spareSize);
    /** @private For the structs that C fills in. */
    this.struct = this.allocate(ALIGNMENT);
    const world = this.allocate(size + ALIGNMENT);
    const settings = [seed, +looks, +standIns, KERNELS[kernel], +!!answer];
    this.check(this.c.bk_web_init(imageAt, image.length, world, size, ...settings));
  }

  /** Sets an input or, before the start, a param or a saved variable.
   * @param {Name} variable @param {ArrayLike<number>} values @param {number} actor */
  set(variable, values, actor = 0) {
    const id = this.find("variable", variable);
    this.check(this.c.bk_set(this.at, actor, id, this.lend(values), values.length), variable);
  }

  /** @param {Name} variable @param {number} actor @returns {Int32Array} */
  get(variable, actor = 0) {
    const id = this.find("variable", variable);
    const { words } = this.describe(id);
    this.check(this.c.bk_get(this.at, actor, id, this.spare, words), variable);
    return this.words(this.spare, words).slice();
  }

  /** @param {Name} message @param {ArrayLike<number>} values @param {number} actor */
  post(message, values = [], actor = 0) {
    const id = this.find("message", message);
    this.check(this.c.bk_post(this.at, actor, id, this.lend(values), values.length), message);
  }

  /** Ends one call of an `extern act`; does nothing if it is over.
   * @param {Name} done @param {number} call @param {ArrayLike<number>} values
   * @param {number} actor */
  endCall(done, call, values = [], actor = 0) {
    const id = this.find("message", done);
    const lent = this.lend(values);
    this.check(this.c.bk_end_call(this.at, actor, id, call, lent, values.length), done);
  }

  /** Creates the first actors. The first step does it for you. */
  start() {
    this.check(this.c.bk_start(this.at));
  }

  /** @param {Name} bot */
  startBot(bot) {
    this.check(this.c.bk_start_bot(this.at, this.find("bot", bot)), bot);
  }

  /** @param {Name} kind @returns {number} the new actor */
  spawn(kind) {
    this.words(this.spare, 1)[0] = 0;
    this.check(this.c.bk_spawn(this.at, this.find("actor", kind), this.spare), kind);
    return this.words(this.spare, 1)[0] >>> 0;
  }

  /** @param {number} actor */
  despawn(actor) {
    this.check(this.c.bk_despawn(this.at, actor));
  }

  /** @param {number} actor @param {number} frames */
  pause(actor, frames) {
    this.check(this.c.bk_pause(this.at, actor, frames));
  }

  /** Runs one frame. @returns {boolean} whether the fight goes on */
  step() {
    return this.check(this.c.bk_step(this.at)) !== FINISHED;
  }

  /** Takes the events that have not been read yet. @returns {QueuedEvent[]} */
  events() {
    const events = [];
    while (this.c.bk_next_event(this.at, this.struct)) {
      // The call comes first, since looking up the event's name reuses `struct`.
      const call = this.c.bk_event_call(this.at, this.struct);
      const event = this.event(this.struct);
      // It is not enumerable, so that events still print and compare as they did without it.
      events.push(call ? Object.defineProperty(event, "call", { value: call }) : event);
    }
    return events;
  }

  /** Runs the `draw` blocks. Needs `looks`. @returns {FightEvent[]} their commands */
  draw() {
    this.commands = [];
    this.check(this.c.bk_web_draw());
    return this.commands;
  }

  /** Each kind's bullets, in place: valid until the fight next changes. @returns {Bullets[]} */
  bullets() {
    return Array.from({ length: this.c.bk_bullet_kinds(this.at) }, (_, index) => {
      this.c.bk_get_bullets(this.struct, this.at, index);
      const [kind, count, , radius, length, warn, ...columns] = this.words(this.struct, 11);
      const [x, y, angle, speed, born] = columns.map((column) => this.words(column, count));
      const { name } = this.describe(kind);
      return { name, count, radius, length, warn, x, y, angle, speed, born };
    });
  }

  /** How many bullets of a kind, or of any, touch a circle given in nums.
   * @param {number} x @param {number} y @param {number} radius @param {Name} kind
   * @returns {number} */
  hits(x, y, radius, kind = 0) {
    return this.c.bk_hits(this.at, this.find("bullet", kind), x, y, radius);
  }

  /** @param {Name} kind @returns {number[]} its actors, or all, in running order */
  actors(kind = 0) {
    const id = this.find("actor", kind);
    const actors = [];
    for (let actor = 0; (actor = this.c.bk_next_actor(this.at, id, actor) >>> 0); )
      actors.push(actor);
    return actors;
  }

  /** @param {number} word @returns {string} what a `text` value stands for */
  text(word) {
    return this.string(this.c.bk_text(this.at, word));
  }

  /** @returns {number} */
  get frame() {
    return this.c.bk_frame(this.at) >>> 0;
  }

  /** @returns {string} what the script gave to `finish`, or "" */
  get ending() {
    return this.describe(this.c.bk_ending(this.at)).name;
  }

  /** @returns {string} bk_hash, as 16 hexadecimal digits */
  hash() {
    return BigInt.asUintN(64, BigInt(this.c.bk_hash(this.at))).toString(16).padStart(16, "0");
  }

  /** @returns {Int32Array} */
  snapshot() {
    this.check(this.c.bk_snapshot(this.at, this.spare, this.spareSize, 0));
    return this.words(this.spare, this.c.bk_snapshot_size(this.at) / 4).slice();
  }

  /** @param {Int32Array} snapshot */
  restore(snapshot) {
    const status = this.c.bk_restore(this.at, this.lend(snapshot), snapshot.length * 4);
    if (status !== FAULTED) this.check(status);
  }

  /** Memory grows only in the constructor, so views of it stay valid.
   * @private @param {number} size @returns {number} */
  allocate(size) {
    return this.memory.grow(Math.ceil(size / PAGE)) * PAGE;
  }

  /** @private @param {number} at @param {number} count @returns {Int32Array} */
  words(at, count) {
    return new Int32Array(this.memory.buffer, at, count);
  }

  /** @private @param {ArrayLike<number>} values @returns {number} where they now are */
  lend(values) {
    if (typeof values.length !== "number") throw new TypeError("a value is an array of words");
    this.words(this.spare, this.spareSize / 4).set(values);
    return this.spare;
  }

  /** @private @param {number} at @returns {string} */
  string(at) {
    const bytes = new Uint8Array(this.memory.buffer, at);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** @private @param {keyof KINDS} kind @param {Name} name @returns {number} */
  find(kind, name) {
    if (typeof name === "number") return name;
    const at = this.spare + this.spareSize - PAGE / 2; // clear of the values that are on loan
    new Uint8Array(this.memory.buffer, at, PAGE / 2).set(new TextEncoder().encode(name + "\0"));
    const id = this.c.bk_find(this.at, KINDS[kind], at);
    if (!id) throw new Error(`the script has no ${kind} \`${name}\`, or more than one`);
    return id;
  }

  /** @private @param {number} id @returns {{name: string, words: number}} */
  describe(id) {
    let known = this.described.get(id);
    if (!known) {
      if (!this.c.bk_describe(this.at, id, this.struct)) return { name: "", words: 0 };
      const [name, , , , words] = this.words(this.struct, 5);
      this.described.set(id, (known = { name: this.string(name), words }));
    }
    return known;
  }

  /** @private @param {number} at a bk_event @returns {FightEvent} */
  event(at) {
    const [id, actor, values, count] = this.words(at, 4);
    const { name } = this.describe(id);
    return { name, actor: actor >>> 0, values: this.words(values, count).slice() };
  }

  /** @private @param {number} command */
  onCommand(command) {
    this.commands.push(this.event(command));
  }

  /** An exception must not unwind through C, so it waits until the call has returned.
   * @private
   * @param {number} id @param {number} actor @param {number} args @param {number} result */
  onAnswer(id, actor, args, result) {
    const { name, words } = this.describe(id);
    try {
      const answer = /** @type {Answer} */ (this.answer);
      const values = answer(name, actor >>> 0, new Int32Array(this.memory.buffer, args));
      if (values.length !== words) throw new Error(`the answer to \`${name}\` is ${words} words`);
      this.words(result, words).set(values);
    } catch (error) {
      this.thrown.push(error);
    }
  }

  /** @private @param {number} status @param {Name} subject @returns {number} */
  check(status, subject = "") {
    if (this.thrown.length) throw this.thrown.splice(0)[0];
    if (status <= FINISHED) return status;
    if (status === FAULTED) {
      this.c.bk_get_fault(this.struct, this.at);
      const [, what, why, file, line, column] = this.words(this.struct, 6);
      const parts = [`${this.string(file)}:${line}:${column}`, this.string(what), this.string(why)];
      throw new Error(parts.filter(Boolean).join(": "));
    }
    throw new Error((subject ? `${subject}: ` : "") + this.string(this.c.bk_status_text(status)));
  }
}
