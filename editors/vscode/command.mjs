// Which bosskit to run: the user's own, or else the one in this extension, which is WebAssembly.
import { execFile, spawn } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";

/** @typedef {{ command: string, args: string[], env?: Record<string, string> }} Invocation
 * The built-in one has an `env`. */

const ON_THE_PATH = "bosskit";
const CTRL_C = "\x03";

/** @returns {string} */
export function ownCommand() {
  return vscode.workspace.getConfiguration("bosskit").get("path") || ON_THE_PATH;
}

/**
 * A path that the user has set is used even if it is wrong, so that they hear of it. Only `play`
 * is then still built in, for a bosskit that has no viewer.
 * @param {string} action
 * @returns {Promise<boolean>}
 */
async function usesOwn(action) {
  if (ownCommand() !== ON_THE_PATH && action !== "play") return true;
  return promisify(execFile)(ownCommand(), [action, "--help"]).then(() => true, () => false);
}

/**
 * @param {vscode.ExtensionContext} context
 * @param {...string} args
 * @returns {Promise<Invocation>}
 */
export async function invocation(context, ...args) {
  if (await usesOwn(args[0])) return { command: ownCommand(), args };
  // With this variable, VS Code's own program is Node.js.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };
  const main = context.asAbsolutePath("command/main.mjs");
  return { command: process.execPath, args: [main, ...args], env };
}

/**
 * VS Code may have to forward the port from another machine. The path goes on afterwards, since
 * code-server would drop it.
 * @param {vscode.Uri} address
 */
async function openPlayer(address) {
  const server = await vscode.env.asExternalUri(address.with({ path: "/" }));
  await vscode.env.openExternal(vscode.Uri.joinPath(server, address.path));
}

/**
 * Shows the built-in command in a terminal, and opens the player if it serves one. VS Code's
 * program is no console program on Windows, so a terminal cannot run it directly.
 * @param {Invocation} invocation
 * @param {string} cwd
 * @returns {vscode.Pseudoterminal}
 */
function terminalOf({ command, args, env }, cwd) {
  /** @type {vscode.EventEmitter<string>} */
  const written = new vscode.EventEmitter();
  /** @type {vscode.EventEmitter<number>} */
  const closed = new vscode.EventEmitter();
  /** @type {import("node:child_process").ChildProcess | undefined} */
  let child;
  const close = () => child?.kill();

  /** @param {string} text */
  function show(text) {
    written.fire(text.replace(/\n/g, "\r\n"));
    const address = args[1] === "play" && /(http:\S+) \(Ctrl-C to stop\)$/m.exec(text)?.[1];
    if (address) openPlayer(vscode.Uri.parse(address));
  }

  function open() {
    child = spawn(command, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
    process.once("exit", close);
    for (const stream of [child.stdout, child.stderr]) stream?.setEncoding("utf8").on("data", show);
    child.on("error", (error) => show(`${error.message}\n`)).on("close", (status) => {
      process.off("exit", close);
      closed.fire(status ?? 0);
    });
  }

  return {
    onDidWrite: written.event,
    onDidClose: closed.event,
    handleInput: (keys) => keys === CTRL_C && child?.kill("SIGINT"),
    open,
    close,
  };
}

/**
 * For a task. There is no shell to misread a path.
 * @param {Invocation} chosen
 * @param {string} cwd
 */
export function executionOf(chosen, cwd) {
  if (chosen.env) return new vscode.CustomExecution(async () => terminalOf(chosen, cwd));
  return new vscode.ProcessExecution(chosen.command, chosen.args, { cwd });
}
