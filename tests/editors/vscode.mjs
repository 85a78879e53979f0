// Installs the packed extension in VS Code (code-server), and uses it as a designer would: first
// with no bosskit installed, and then with one.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const { BUILD, EDITORS, HOME, PATH } = process.env;
const PATIENCE = 120000;

const data = `${HOME}/.local/share/code-server`;
const settings = {
  "telemetry.telemetryLevel": "off",
  "git.enabled": false,
  "npm.autoDetect": "off",
  "json.schemaDownload.enable": false,
  "workbench.enableExperiments": false,
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "terminal.integrated.gpuAcceleration": "off",
};

function saveSettings(more) {
  for (const scope of ["User", "Machine"]) {
    mkdirSync(`${data}/${scope}`, { recursive: true });
    writeFileSync(`${data}/${scope}/settings.json`, JSON.stringify({ ...settings, ...more }));
  }
}

saveSettings({});
// It needs the Node.js that it came with.
const folders = [`${EDITORS}/bin`, `${HOME}/bin`, ...PATH.split(":")]
  .filter((folder) => !existsSync(`${folder}/bosskit`));
const env = { ...process.env, PATH: folders.join(":"), EXTENSIONS_GALLERY: "{}" };
writeFileSync(`${HOME}/.profile`, `PATH="${env.PATH}"\n`); // extensions get a login shell's
const extensions = ["--extensions-dir", `${HOME}/extensions`];
execFileSync("code-server", [...extensions, "--install-extension", `${BUILD}/dist/bosskit.vsix`],
  { env });

// In a process group of its own, since its children outlive it.
const server = spawn("code-server", [
  "--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-workspace-trust",
  "--disable-telemetry", "--disable-update-check", ...extensions,
], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
process.on("exit", () => process.kill(-server.pid, "SIGKILL"));
const address = await new Promise((found, failed) => {
  server.stdout.on("data", (text) => {
    const match = /listening on (http:\S+)/.exec(text);
    if (match) found(match[1]);
  });
  server.on("exit", () => failed(new Error("code-server did not start")));
});

const browser = await chromium.launch({
  executablePath: "/usr/bin/chromium",
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"], // it needs no other host
});
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
page.setDefaultTimeout(PATIENCE);
const press = (key) => page.keyboard.press(key);
const type = (text) => page.keyboard.type(text, { delay: 30 });
const find = (selector, hasText) => page.locator(selector, { hasText }).first();
const sees = (selector, hasText) => find(selector, hasText).waitFor();
const screenshot = (name) => page.screenshot({ path: `${BUILD}/editors/${name}.png` });

async function pick(text, shown) {
  await press("F1");
  await find(".quick-input-box input").fill(text);
  await sees(".quick-input-list .monaco-list-row.focused", shown);
  await press("Enter");
  await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
}

const command = (title) => pick(`>${title}`, title);
const goTo = (line, column) => pick(`:${line}:${column}`, `${line}`);

// VS Code drops a hover if anything moves while it opens, so this asks until one stays.
async function hoverSays(text) {
  for (let tries = 10; ; tries--) {
    await command("Show or Focus Hover");
    try {
      return await find(".monaco-hover", text).waitFor({ timeout: PATIENCE / 20 });
    } catch (error) {
      if (tries === 1) throw error;
      await press("Escape");
    }
  }
}

async function errorAndItsFix() {
  await goTo(35, 99);
  await press("Control+Enter");
  await sees(".statusbar-item", "Ln 36");
  await type("print hpp ");
  await sees(".squiggly-error");
  await goTo(36, 12);
  await hoverSays("did you mean `hp`?");
  await screenshot("error");
  await press("Escape");
  await command("Auto Fix");
  await find(".squiggly-error").waitFor({ state: "detached" });
}

async function completion() {
  await goTo(36, 99);
  await type(", Golem.");
  await sees(".suggest-widget .monaco-list-row", "shielded");
  await screenshot("completion");
  await type("sh");
  await sees(".suggest-widget .monaco-list-row.focused", "shielded");
  await press("Enter");
  await sees(".view-line", /Golem.shielded/);
  await press("Control+Shift+K");
}

async function rename() {
  await goTo(11, 8);
  await press("F2");
  await find(".rename-box input").fill("guarded");
  await press("Enter");
  await sees(".view-line", /var.guarded/);
  await command("File: Save All Files");
  await sees(".codelens-decoration", "Debug the replay");
  assert.match(readFileSync("acts/guard.boss", "utf8"), /guarded = true/);
}

async function softlockAndItsCause() {
  await sees(".statusbar-item", "fault found");
  await screenshot("softlock");
  await find(".codelens-decoration a", "Debug the replay").click();
  await sees(".debug-top-stack-frame-line");
  await find(".debug-variables .monaco-list-row", /^\s*Self/).click();
  await find(".debug-variables .monaco-list-row", "guarded").click({ button: "right" });
  await find(".monaco-menu .action-item", "Break on Value Change").click({ delay: 300 });
  await sees(".debug-breakpoints", "guarded");
  await find(".debug-toolbar [aria-label^=Reverse]").click();
  await sees(".debug-call-stack", "changes from false to true");
  await sees(".tab.active", "guard.boss");
  await screenshot("watchpoint");
  await press("Shift+F5");
  await find(".debug-top-stack-frame-line").waitFor({ state: "detached" });
}

async function breakpoint() {
  await pick("golem.boss", "golem.boss");
  await goTo(33, 1);
  await press("F9");
  await press("F5");
  await sees(".quick-input-list .monaco-list-row.focused", "hero");
  await press("Enter");
  await sees(".debug-call-stack .stack-frame", /ring.*33:7/s);
  await sees(".debug-variables .monaco-list-row", /ways\s*=\s*8/);
  await screenshot("breakpoint");
  await press("Shift+F5");
}

async function tests() {
  await command("bosskit: Run Tests");
  await sees(".terminal-wrapper", "1 passed");
}

async function play() {
  const [player] = await Promise.all([page.waitForEvent("popup"), command("bosskit: Play")]);
  await player.getByText("guarded").waitFor({ timeout: PATIENCE }); // in its inspector
  await player.close();
  await find(".terminal-wrapper", "Ctrl-C to stop").click();
  await press("Control+C");
  await sees(".terminal-wrapper", "Terminal will be reused");
}

/** Installs the native command, in a wrapper. Gives a way to wait until it is run. */
function install(folder) {
  mkdirSync(folder);
  writeFileSync(`${folder}/calls`, "");
  writeFileSync(`${folder}/bosskit`,
    `#!/bin/sh\necho "$*" >>"${folder}/calls"\nexec "${BUILD}/bosskit" "$@"\n`, { mode: 0o755 });
  return async (words) => {
    for (let waited = 0; !words.test(readFileSync(`${folder}/calls`, "utf8")); waited += 100) {
      assert.ok(waited < PATIENCE, `${folder}/bosskit was not run with ${words}`);
      await sleep(100);
    }
  };
}

async function ownCommand() {
  const onThePath = install(`${HOME}/bin`);
  await command("bosskit: Restart the Language Server");
  await onThePath(/^lsp$/m);
  const inTheSetting = install(`${HOME}/my tools`);
  saveSettings({ "bosskit.path": `${HOME}/my tools/bosskit` });
  await inTheSetting(/^lsp$/m);
  await tests();
  await inTheSetting(/^test .*golem.boss$/m);
  await pick("golem.boss", "golem.boss");
  await goTo(33, 1);
  await press("F5");
  await sees(".quick-input-list .monaco-list-row.focused", "hero");
  await press("Enter");
  await sees(".debug-call-stack .stack-frame", /ring.*33:7/s);
  await inTheSetting(/^dap$/m);
}

try {
  await page.goto(`${address}?folder=${encodeURIComponent(process.cwd())}`);
  await find(".explorer-item", "golem.boss").dblclick();
  await sees(".view-line", /const.ember/);
  await goTo(10, 1);
  await sees(".breadcrumbs-control", /Golem/); // from the server's outline
  for (const step of [errorAndItsFix, completion, rename, softlockAndItsCause, breakpoint, tests,
    play, ownCommand]) {
    await step();
    console.log(`  VS Code: ${step.name}`);
  }
} catch (error) {
  await screenshot("failure");
  cpSync(`${data}/logs`, `${BUILD}/editors/logs`, { recursive: true });
  throw error;
} finally {
  await browser.close();
}
process.exit(0);
