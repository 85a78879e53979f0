// The worker that client.mjs starts. It runs one job, or else the language server.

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
 */

/** @typedef {import("./client.mjs").Files} Files */
/** @typedef {{files?: Files, job?: object, folder?: string, message?: string}} Order */

/** The server lints once the typing has paused for this long. */
const QUIET_MILLISECONDS = 200;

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
  idle = setTimeout(() => attempt(lint), QUIET_MILLISECONDS);
}

/** One script at a time, so that a message need not wait for all. @param {ToolsModule} tools */
function lint(tools) {
  if (tools._bk_tools_work()) idle = setTimeout(() => attempt(lint));
}

/** @type {(tools: ToolsModule, job: object) => void} */
function runJob(tools, job) {
  const answer = needMemory(tools._bk_tools_run(copyIn(tools, JSON.stringify(job))[0]));
  postMessage({ result: JSON.parse(tools.UTF8ToString(answer)) });
}

/** After a failure the module is in no state to go on. @param {(tools: ToolsModule) => void} act */
async function attempt(act) {
  try {
    act(await loading);
  } catch (error) {
    postMessage({ failure: `bosskit's tools stopped: ${error}` });
    close();
  }
}

onmessage = (/** @type {MessageEvent<Order>} */ { data: { files, folder = "", job, message } }) =>
  attempt((tools) => {
    if (files) holdFiles(tools, files, folder);
    if (job) runJob(tools, job);
    if (message) tellServer(tools, message);
  });
