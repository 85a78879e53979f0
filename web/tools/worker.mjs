// The worker that client.mjs starts. It runs one job, decodes some files, or is the language
// server.

/**
 * What tools.mjs makes: the functions of exports.h and memory_files.h.
 * @typedef {object} ToolsModule
 * @property {Uint8Array} HEAPU8
 * @property {(address: number) => string} UTF8ToString
 * @property {(size: number) => number} _malloc
 * @property {(address: number) => void} _free
 * @property {(path: number, bytes: number, length: number) => number} _bk_tools_add_file
 * @property {() => void} _bk_tools_drop_files
 * @property {(json: number, length: number) => number} _bk_tools_receive
 * @property {() => number} _bk_tools_work
 * @property {(request: number) => number} _bk_tools_run
 * @property {(path: number, isBulletML: boolean) => number} _bk_tools_decode
 */

/** @typedef {import("./client.mjs").Files} Files */
/** @typedef {{files?: Files, job?: object, decode?: string[], folder?: string,
 *     message?: string}} Order */

// No message is answered during a lint, so it waits for a pause in the typing: the slower the last
// lint was, the longer.
const LEAST_PAUSE_MILLISECONDS = 200;
const PAUSE_IN_LINTS = 3;

/** @returns {Promise<ToolsModule>} */
async function load() {
  const { default: create } = await import(new URL("tools.mjs", import.meta.url).href);
  return create({
    onMessage: (/** @type {string} */ message) => postMessage({ message }),
    onProgress: (/** @type {string} */ progress) => postMessage({ progress }),
  });
}

const loading = load();
let idle = 0;
let pause = LEAST_PAUSE_MILLISECONDS;

/** @type {(result: number) => number} */
function needMemory(result) {
  if (!result) throw new Error("out of memory");
  return result;
}

/**
 * Copies bytes or text into the module, with a zero after them.
 * @param {ToolsModule} tools
 * @param {string | Uint8Array} content
 * @returns {[address: number, length: number]}
 */
function copyIn(tools, content) {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const address = needMemory(tools._malloc(bytes.length + 1));
  tools.HEAPU8.set(bytes, address);
  tools.HEAPU8[address + bytes.length] = 0;
  return [address, bytes.length];
}

/** @type {(tools: ToolsModule, files: Files, folder: string) => void} */
function holdFiles(tools, files, folder) {
  tools._bk_tools_drop_files();
  for (const [path, content] of files) {
    const [name] = copyIn(tools, folder + path);
    needMemory(tools._bk_tools_add_file(name, ...copyIn(tools, content)));
  }
}

/** @type {(tools: ToolsModule, message: string) => void} */
function tellServer(tools, message) {
  const [address, length] = copyIn(tools, message);
  needMemory(tools._bk_tools_receive(address, length));
  tools._free(address);
  clearTimeout(idle);
  idle = setTimeout(() => attempt(lint), pause);
}

/** One script at a time, so that a message need not wait for all. @param {ToolsModule} tools */
function lint(tools) {
  const began = performance.now();
  if (!tools._bk_tools_work()) return;
  pause = Math.max(LEAST_PAUSE_MILLISECONDS, PAUSE_IN_LINTS * (performance.now() - began));
  idle = setTimeout(() => attempt(lint));
}

/** @type {(tools: ToolsModule, address: number) => unknown} */
const jsonAt = (tools, address) => JSON.parse(tools.UTF8ToString(needMemory(address)));

/** @type {(tools: ToolsModule, job: object) => unknown} */
const runJob = (tools, job) =>
  jsonAt(tools, tools._bk_tools_run(copyIn(tools, JSON.stringify(job))[0]));

/** @type {(tools: ToolsModule, path: string) => unknown} */
const decodeFile = (tools, path) =>
  jsonAt(tools, tools._bk_tools_decode(copyIn(tools, path)[0], /\.xml$/i.test(path)));

/** After a failure the module is in no state to go on. @param {(tools: ToolsModule) => void} act */
async function attempt(act) {
  try {
    act(await loading);
  } catch (error) {
    postMessage({ failure: `bosskit's tools stopped: ${error}` });
    close();
  }
}

onmessage = (/** @type {MessageEvent<Order>} */ { data }) =>
  attempt((tools) => {
    const { files, folder = "", job, decode, message } = data;
    if (files) holdFiles(tools, files, folder);
    if (job) postMessage({ result: runJob(tools, job) });
    if (decode) postMessage({ result: decode.map((path) => decodeFile(tools, path)) });
    if (message) tellServer(tools, message);
  });
