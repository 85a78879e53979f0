// An editor written against this release: it uses the names that bosskit adds to the language
// server's protocol and the debug adapter's, and lists those of the VS Code extension.
// usage: node editors.mjs lsp | dap | vscode PACKAGE.json

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const show = (what, ...values) => console.log(what, JSON.stringify(values));

/** Starts a server. `next` skips its messages up to the first that `fits`. */
function connect(protocol) {
  const server = spawn(process.env.BOSSKIT, [protocol], { stdio: ["pipe", "pipe", "inherit"] });
  const pieces = server.stdout[Symbol.asyncIterator]();
  let unread = Buffer.alloc(0);
  const keep = (piece) => (unread = Buffer.concat([unread, piece]));
  async function next(fits) {
    for (;;) {
      const [header, length] = /^Content-Length: (\d+)\r\n\r\n/.exec(unread) || [""];
      const end = header.length + Number(length);
      if (header && unread.length >= end) {
        const message = JSON.parse(unread.subarray(header.length, end));
        unread = unread.subarray(end);
        if (fits(message)) return message;
      } else {
        keep((await pieces.next()).value);
      }
    }
  }
  function send(message) {
    const body = JSON.stringify(message);
    server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }
  return { next, send, close: () => server.kill() };
}

// ---- The language server ----

async function startServer(initializationOptions) {
  const { send, next, close } = connect("lsp");
  let count = 0;
  const tell = (method, params) => send({ jsonrpc: "2.0", method, params });
  const ask = async (method, params) => {
    send({ jsonrpc: "2.0", id: ++count, method, params });
    return (await next((reply) => reply.id === count && !reply.method)).result;
  };
  const open = (path) => {
    const [uri, text] = [pathToFileURL(path).href, readFileSync(path, "utf8")];
    tell("textDocument/didOpen", { textDocument: { uri, languageId: "boss", version: 1, text } });
    return { textDocument: { uri } };
  };
  const showVerdict = async () => {
    const { params } = await next(({ method }) => method === "bosskit/checked");
    show("bosskit/checked", basename(params.program), params.verdict, typeof params.report);
  };
  const { capabilities } = await ask("initialize", { capabilities: {}, initializationOptions });
  tell("initialized", {});
  return { capabilities, tell, ask, open, showVerdict, close };
}

async function checkBySaving() {
  const server = await startServer({ checkOnSave: true, checkSeconds: 200 });
  for (const command of server.capabilities.executeCommandProvider.commands.sort()) show(command);
  const stuck = server.open("stuck.boss");
  const { program, bots } = await server.ask("bosskit/script", stuck);
  show("bosskit/script", basename(program), bots);
  server.tell("textDocument/didSave", stuck);
  await server.showVerdict();
  for (const { command } of await server.ask("textDocument/codeLens", stuck)) {
    const [{ program, replay }] = command.arguments;
    show(command.command, basename(program), readFileSync(replay).length > 0);
  }
  server.close();
}

// The save must give no verdict, so the first is that of the command.
async function checkByCommand() {
  const server = await startServer({ checkOnSave: false, checkSeconds: 200 });
  const run = (command, ...given) =>
    server.ask("workspace/executeCommand", { command, arguments: given });
  show("cancelled", (await run("bosskit.server.cancelCheck")) !== undefined);
  server.tell("textDocument/didSave", server.open("stuck.boss"));
  await run("bosskit.server.check", server.open("plain.boss").textDocument.uri);
  await server.showVerdict();
  server.close();
}

async function useLanguageServer() {
  await checkBySaving();
  await checkByCommand();
}

// ---- The debug adapter ----

/** Launches the knight, and shows these expressions wherever it first stops. */
async function launch(options, expressions, filters = []) {
  const adapter = connect("dap");
  let count = 0;
  const send = (command, given) =>
    adapter.send({ seq: ++count, type: "request", command, arguments: given });
  send("initialize", { adapterID: "bosskit" });
  send("launch", { program: resolve("knight.boss"), ...options });
  await adapter.next(({ event, success }) => event === "initialized" || success === false);
  send("setExceptionBreakpoints", { filters });
  send("configurationDone", {});
  const { event } = await adapter.next(({ event }) => ["stopped", "terminated"].includes(event));
  const values = [];
  for (const expression of expressions) {
    send("evaluate", { expression });
    values.push((await adapter.next((reply) => reply.request_seq === count)).body.result);
  }
  show(JSON.stringify(options), event, ...values);
  adapter.close();
}

async function useDebugAdapter() {
  await launch({ stopOnEntry: true, bot: "" }, ["luck"]);
  await launch({ bot: "hero" }, []);
  await launch({ bot: "hero", seed: 5, set: { rank: 4 } }, ["luck", "rank", "landed"], ["ending"]);
  await launch({ frames: 7, set: ["temper=angry"] }, ["rest_left", "temper"], ["ending"]);
  await launch({ replay: "knight.replay" }, ["rest_left", "luck"]);
}

// ---- VS Code ----

/** What users type in settings, key bindings, tasks and launch configurations. */
function listExtension(path) {
  const { publisher, name, contributes } = JSON.parse(readFileSync(path, "utf8"));
  const lines = [`extension ${publisher}.${name}`];
  for (const { id, extensions } of contributes.languages)
    lines.push(...extensions.map((extension) => `language ${id} ${extension}`));
  lines.push(...contributes.grammars.map(({ scopeName }) => `scope ${scopeName}`));
  for (const [key, { type }] of Object.entries(contributes.configuration.properties))
    lines.push(...[type].flat().map((each) => `setting ${key} ${each}`));
  lines.push(...contributes.commands.map(({ command }) => `command ${command}`));
  lines.push(...contributes.problemMatchers.map(({ name }) => `problem matcher $${name}`));
  for (const { type, configurationAttributes } of contributes.debuggers)
    for (const [key, about] of Object.entries(configurationAttributes.launch.properties))
      lines.push(...[about.type].flat().map((each) => `launch ${type} ${key} ${each}`));
  console.log(lines.sort().join("\n"));
}

const [part, path] = process.argv.slice(2);
({ lsp: useLanguageServer, dap: useDebugAdapter, vscode: listExtension })[part](path);
