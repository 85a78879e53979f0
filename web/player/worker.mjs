// The player's worker. It keeps the script's files, runs the C of player.h on them, and sends back
// pictures. The build copies it, as player-worker.mjs, to the folder of the module that it loads.

/** @import { Message, Order, Painting, Reply, Request } from "./protocol.mjs" */

/**
 * The parts of emscripten's module that are used here.
 * @typedef {object} Module
 * @property {(name: string, gives: string, takes: string[], values: string[]) => string} ccall
 * @property {Record<"chdir" | "mkdirTree" | "unlink" | "writeFile" | "utime" | "readFile" | "cwd",
 *     (...values: unknown[]) => string>} FS
 */

/** In pages of 64 KiB. A script that wants more than a gigabyte is told that there is none. */
const MEMORY = { initial: 1024, maximum: 16384 };
/** How often the timeline and the script are sent while time passes. */
const NEWS_MILLISECONDS = 250;
/** The viewer's measures of DejaVu Sans, as shares of its size. */
const [ASCENT, LINE] = [1901 / 2048, 2384 / 2048];
const REPLAY = "/the replay";
/** The requests that change neither the timeline nor the script, or do so all the time. */
const ROUTINE = ["tick", "inspect", "seek", "adjust", "record"];

/** @type {(message: Message, transfer?: Transferable[]) => void} */
const send = (message, transfer = []) => postMessage(message, { transfer });
/** @type {(name: string) => string} */
const beside = (name) => new URL(name, import.meta.url).href;

/** Lets fonts.c draw letters: one call measures and draws, and the next takes the pixels. */
async function makeLetters() {
  const font = new FontFace("bosskit", `url("${beside("player.ttf")}")`, { weight: "bold" });
  const { fonts } = /** @type {{fonts: Set<FontFace>}} */ (/** @type {unknown} */ (self));
  fonts.add(await font.load());
  const sheet = new OffscreenCanvas(1, 1);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
    sheet.getContext("2d", { willReadFrequently: true }));
  return {
    /** @type {(size: number, character: number) => number[]} */
    drawLetter(size, character) {
      const text = String.fromCodePoint(Math.min(character, 0x10ffff));
      const style = (pen.font = `bold ${size}px bosskit, "DejaVu Sans", sans-serif`);
      const measures = pen.measureText(text);
      const left = Math.min(Math.floor(-measures.actualBoundingBoxLeft), 0);
      const advance = Math.round(measures.width);
      sheet.width = Math.max(Math.ceil(measures.actualBoundingBoxRight), advance, 1) - left;
      sheet.height = Math.ceil(size * LINE);
      pen.font = style; // resizing has reset it
      pen.fillText(text, -left, Math.ceil(size * ASCENT));
      return [left, advance, sheet.width, sheet.height];
    },
    lastLetter: () => pen.getImageData(0, 0, sheet.width, sheet.height).data
      .filter((_, index) => index % 4 === 3),
  };
}

async function load() {
  const canvas = new OffscreenCanvas(1, 1);
  const context = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
  if (!context) throw new Error("this browser has no WebGL2, or it is turned off");
  const hooks = {
    context,
    wasmMemory: new WebAssembly.Memory(MEMORY),
    printErr() {}, // what the renderer prints, it also reports
    /** @type {(width: number, height: number) => void} */
    sizeCanvas(width, height) {
      if (canvas.width === width && canvas.height === height) return;
      Object.assign(canvas, { width, height });
    },
  };
  const making = import(beside("tools.mjs")).then(({ default: create }) => create(hooks));
  /** @type {[Module, object]} */
  const [module, letters] = await Promise.all([making, makeLetters()]);
  return { canvas, context, module: Object.assign(module, letters) };
}

/** The script's files, in emscripten's memory. */
class Folder {
  /** @type {Set<string>} */
  #paths = new Set();
  #writes = 0;
  #system;

  /** @param {Module["FS"]} system */
  constructor(system) {
    this.#system = system;
  }

  /** Moves to an empty folder, which is deep enough for paths that start with "../". */
  renew() {
    for (const path of this.#paths) this.write(path, null);
    const folder = `/${this.#writes}${"/_".repeat(16)}`;
    this.#system.mkdirTree(folder);
    this.#system.chdir(folder);
  }

  /** @type {(path: string, content: string | Uint8Array | null) => void} */
  write(path, content) {
    const system = this.#system;
    if (this.#paths.delete(path)) system.unlink(path);
    if (content === null) return;
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    system.mkdirTree(path.startsWith("/") ? folder : `${system.cwd()}/${folder}`);
    system.writeFile(path, content);
    // The renderer tells by a file's time that it has changed, and reads only whole seconds.
    system.utime(path, 0, ++this.#writes * 1000);
    this.#paths.add(path);
  }

  /** Gives the paths that no file can have, such as one that is also a folder's.
   * @param {Order["files"]} files */
  writeAll(files = new Map()) {
    return [...files].flatMap(([path, content]) => {
      try {
        this.write(path, content);
        return [];
      } catch {
        return [path];
      }
    });
  }
}

/** @param {Awaited<ReturnType<typeof load>>} loaded */
function serve({ canvas, context, module }) {
  const folder = new Folder(module.FS);
  /** @type {WebGLSync | null} */
  let lastPicture = null;
  let newsDue = 0;

  /** @param {Request} request */
  function ask(request) {
    const answer = module.ccall("bk_player_ask", "string", ["string"], [JSON.stringify(request)]);
    if (!answer) throw new Error("out of memory");
    return JSON.parse(answer)[0];
  }

  /** Pictures must not pile up on the graphics card, which the page shares. */
  async function waitForLastPicture() {
    while (lastPicture && context.clientWaitSync(lastPicture, 0, 0) === context.TIMEOUT_EXPIRED)
      await new Promise((resolve) => setTimeout(resolve, 1));
    context.deleteSync(lastPicture);
    lastPicture = null;
    if (context.isContextLost()) throw new Error("the browser has taken WebGL away");
  }

  /** @param {Order} order */
  function carryOut({ request, files }) {
    if (request.ask === "open") folder.renew();
    const [unwritten] = folder.writeAll(files);
    if (typeof request.replay === "string") {
      folder.write(REPLAY, request.replay);
      request.replay = REPLAY;
    }
    const answer = ask(request.ask === "record" ? { ...request, path: REPLAY } : request);
    if (request.ask === "record" && answer.ok)
      answer.text = module.FS.readFile(REPLAY, { encoding: "utf8" });
    if (unwritten === undefined) return answer;
    const problem = `no file can be called ${unwritten}\n${answer.problem}`;
    return { ...answer, ok: false, problem };
  }

  /** @type {(order: Order) => Promise<Reply>} */
  async function replyTo(order) {
    const { request, room: [width, height] } = order;
    const answer = carryOut(order);
    await waitForLastPicture();
    /** @type {Painting} */
    const painting = ask({ ask: "paint", width, height });
    if (!painting) return { answer };
    if (!painting.ok) throw new Error(painting.problem);

    /** @type {Reply} */
    const reply = { answer, painting };
    if (painting.painted) {
      lastPicture = context.fenceSync(context.SYNC_GPU_COMMANDS_COMPLETE, 0);
      reply.picture = canvas.transferToImageBitmap();
    }
    const isDue = request.ask === "tick" && (!answer || performance.now() >= newsDue);
    if (isDue || !ROUTINE.includes(request.ask)) {
      reply.script = ask({ ask: "script" });
      reply.timeline = ask({ ask: "timeline" });
      newsDue = performance.now() + NEWS_MILLISECONDS;
    }
    return reply;
  }

  onmessage = (/** @type {MessageEvent<Order>} */ { data }) =>
    replyTo(data).then((reply) => send({ reply }, reply.picture && [reply.picture]), fail);
  send({ loaded: true });
}

/** @param {unknown} error */
function fail(error) {
  send({ failure: error instanceof Error ? error.message : `${error}` });
}

load().then(serve).catch(fail);
