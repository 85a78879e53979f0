// Ties VS Code to the bosskit command, which does all the work: `lsp`, `dap`, `play` and `test`.
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { executionOf, invocation, ownCommand } from "./command.mjs";

/** @typedef {{ program: string, replay?: string, bots?: string[] }} Launch */
/** @typedef {{ program: string, verdict: string, report: string }} Checked */

/** @type {Record<string, string>} */
const VERDICTS = {
  "proved": "$(pass) proved",
  "none-found": "$(circle-large) no softlock found",
  "suspected": "$(warning) softlock suspected",
  "fault": "$(error) fault found",
  "not-checked": "$(circle-slash) not checked",
};

/** @type {vscode.ExtensionContext} */
let extension;
/** @type {LanguageClient | undefined} */
let client;
/** @type {vscode.LogOutputChannel} */
let log;
/** @type {vscode.StatusBarItem} */
let status;
let restarting = Promise.resolve();

/** @param {Checked} checked */
function showVerdict({ verdict, report }) {
  status.text = VERDICTS[verdict] ?? verdict;
  status.tooltip = report;
  status.show();
}

/** @returns {Promise<void>} */
async function startServer() {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("bosskit");
  const { command, args, env } = await invocation(extension, "lsp");
  log.info(`Starting ${[command, ...args].join(" ")}`);
  const started = new LanguageClient("bosskit", { command, args, options: { env } }, {
    documentSelector: ["file", "untitled"].map((scheme) => ({ language: "boss", scheme })),
    outputChannel: log,
    initializationOptions: {
      checkOnSave: settings.get("checkOnSave"),
      checkSeconds: settings.get("checkSeconds"),
    },
  });
  started.onNotification("bosskit/checked", showVerdict);
  try {
    await started.start();
    client = started;
  } catch {
    const message = `Cannot run "${ownCommand()} lsp". Say where bosskit is, or clear the setting.`;
    vscode.window.showErrorMessage(message, "Set bosskit.path").then((chosen) => {
      if (chosen) vscode.commands.executeCommand("workbench.action.openSettings", "bosskit.path");
    });
  }
}

/** Two servers must never start at once. @returns {Promise<void>} */
function restartServer() {
  restarting = restarting.then(startServer);
  return restarting;
}

/** @returns {vscode.TextDocument} */
function activeScript() {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.languageId !== "boss") throw new Error("Open a .boss script first.");
  return document;
}

/**
 * What to run: a finding's script and replay, or else the script that the open file is a part of.
 * @param {Launch | vscode.Uri} [given] a menu gives the file's URI
 * @returns {Promise<Launch>}
 */
async function findLaunch(given) {
  await vscode.workspace.saveAll();
  if (given && "program" in given) return given;
  const document = activeScript();
  if (document.isUntitled) throw new Error("Save the script first.");
  if (!client) return { program: document.fileName };
  const uri = client.code2ProtocolConverter.asUri(document.uri);
  return client.sendRequest("bosskit/script", { textDocument: { uri } });
}

/**
 * Runs bosskit in a terminal.
 * @param {string} action
 * @param {Launch} launch
 */
async function runTask(action, { program, replay }) {
  const args = [action, program, ...(replay ? ["--replay", replay] : [])];
  const cwd = vscode.Uri.joinPath(vscode.Uri.file(program), "..").fsPath;
  const execution = executionOf(await invocation(extension, ...args), cwd);
  const task = new vscode.Task({ type: "bosskit", command: action }, vscode.TaskScope.Workspace,
    action, "bosskit", execution, "$bosskit");
  await vscode.tasks.executeTask(task);
}

/**
 * @param {Launch} launch
 * @returns {Promise<vscode.DebugConfiguration | undefined>} nothing if the user backs out
 */
async function debugConfiguration({ program, replay, bots = [] }) {
  const configuration = { type: "bosskit", request: "launch", name: "bosskit", program, replay };
  if (!bots.length) return configuration;
  const choices = bots.map((bot) => ({ label: bot, bot })).concat({ label: "No bot", bot: "" });
  const chosen = await vscode.window.showQuickPick(choices, { title: "Who plays?" });
  return chosen && { ...configuration, bot: chosen.bot };
}

/** @param {Launch | vscode.Uri} [given] */
async function debug(given) {
  const configuration = await debugConfiguration(await findLaunch(given));
  if (configuration) await vscode.debug.startDebugging(undefined, configuration);
}

/** @returns {Promise<void>} */
async function check() {
  if (!client) throw new Error("The bosskit language server is not running.");
  const uri = client.code2ProtocolConverter.asUri(activeScript().uri);
  await vscode.commands.executeCommand("bosskit.server.check", uri);
}

/** @param {vscode.ExtensionContext} context */
export async function activate(context) {
  extension = context;
  log = vscode.window.createOutputChannel("bosskit", { log: true });
  status = vscode.window.createStatusBarItem("bosskit.verdict", vscode.StatusBarAlignment.Left);
  status.name = "bosskit's verdict";
  status.command = "bosskit.showLog";
  /** @type {Record<string, (given?: Launch | vscode.Uri) => unknown>} */
  const commands = {
    play: async (given) => runTask("play", await findLaunch(given)),
    test: async (given) => runTask("test", await findLaunch(given)),
    debug,
    check,
    restart: restartServer,
    showLog: () => log.show(),
  };
  context.subscriptions.push(
    log,
    status,
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`bosskit.${name}`, run)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("bosskit")) restartServer();
    }),
    // A verdict is about the script as it was.
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document.languageId === "boss" && contentChanges.length) status.hide();
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory("bosskit", {
      async createDebugAdapterDescriptor({ workspaceFolder }) {
        const { command, args, env } = await invocation(context, "dap");
        const cwd = workspaceFolder?.uri.fsPath;
        return new vscode.DebugAdapterExecutable(command, args, { cwd, env });
      },
    }),
    vscode.debug.registerDebugConfigurationProvider("bosskit", {
      // F5 with no launch.json gives an empty configuration.
      resolveDebugConfiguration: async (_folder, given) => {
        if (given.program) return given;
        const found = await debugConfiguration(await findLaunch());
        return found && { ...found, ...given };
      },
    }),
  );
  await restartServer();
}

/** @returns {Promise<void>} */
export async function deactivate() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.stop();
}
