// `bosskit play`, which in this package always shows the fight in a browser.
import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { parseArgs } from "node:util";
import { loadCommand } from "./module.mjs";
import { ScriptFiles } from "./script_files.mjs";
import { servePlayer } from "./server.mjs";

const HELP = `Usage: bosskit play FILE [OPTIONS]

Shows a fight in your browser: play it, rewind it, and edit it while it runs.
It serves the script and its art to this machine alone, until Ctrl-C.

Options:
  --web                  changes nothing: this package has no window
  --port N               serve on this port (default: any that is free)
  --bot NAME             let one of the script's bots play
  --seed S               seed the random streams (default 0)
  --set NAME=VALUE       set a param, input or saved variable
  --replay FILE          follow a replay
  --frame N              open at this frame
  --paused               open paused
  --speed X              open at this speed, to the nearest power of two
  -h, --help             show this help`;

const OPTIONS = /** @type {const} */ ({
  web: { type: "boolean" },
  port: { type: "string" },
  bot: { type: "string" },
  seed: { type: "string" },
  set: { type: "string", multiple: true },
  replay: { type: "string" },
  frame: { type: "string" },
  paused: { type: "boolean" },
  speed: { type: "string" },
  help: { type: "boolean", short: "h" },
});

const [SLOWEST, FASTEST] = [1 / 16, 32];

/** @type {Record<string, string>} */
const OPENERS = { darwin: "open", win32: "explorer" };

/** @type {(name: string, text: string | undefined, most: number) => number | undefined} */
function wholeNumber(name, text, most) {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) <= most) return Number(text);
  throw new Error(`${name} takes a whole number from 0 to ${most}, not \`${text}\``);
}

/** @param {string | undefined} text */
function speedOf(text) {
  if (text === undefined) return undefined;
  if (Number(text) >= SLOWEST && Number(text) <= FASTEST) return Number(text);
  throw new Error(`--speed takes a number from ${SLOWEST} to ${FASTEST}, not \`${text}\``);
}

/** @param {string[]} args */
function parse(args) {
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  for (const token of tokens)
    if (token.kind === "option" && !Object.hasOwn(OPTIONS, token.name))
      throw new Error(`in a browser there is no \`${token.rawName}\`; see \`bosskit play --help\``);
  return parseArgs({ args, options: OPTIONS, allowPositionals: true });
}

/** The address has been printed, so it is no error if this fails. @param {string} address */
function openBrowser(address) {
  const opener = process.env.BROWSER || (OPENERS[process.platform] ?? "xdg-open");
  spawn(opener, [address], { stdio: "ignore", detached: true }).on("error", () => {}).unref();
}

/**
 * Starts the server. An error with no message has been reported already.
 * @param {string[]} words those after `play`
 */
export async function play(words) {
  const { values, positionals } = parse(words);
  if (values.help) return console.log(HELP);
  const [file, extra] = positionals;
  if (file === undefined) throw new Error("a file is missing; usage: bosskit play FILE");
  if (extra !== undefined) throw new Error(`unexpected \`${extra}\`; usage: bosskit play FILE`);
  const status = statSync(file, { throwIfNoEntry: false });
  if (!status) throw new Error(`cannot read ${file}: there is no such file`);
  if (!status.isFile())
    throw new Error(`cannot read ${file}: it is ${status.isDirectory() ? "a folder" : "no file"}`);
  const port = wholeNumber("--port", values.port, 65535) ?? 0;

  /** @type {string[]} */
  const noted = [];
  const command = await loadCommand({ noteFile: (path) => void noted.push(path) });
  const opening = {
    main: basename(file),
    bot: values.bot,
    seed: wholeNumber("--seed", values.seed, 2 ** 32 - 1),
    sets: values.set,
    replay: values.replay === undefined ? undefined : command.readReplay(values.replay),
    frame: wholeNumber("--frame", values.frame, 2 ** 32 - 1),
    paused: values.paused,
    speed: speedOf(values.speed),
  };
  if (values.replay !== undefined && opening.replay === undefined) throw new Error();

  process.chdir(dirname(file));
  const script = new ScriptFiles(opening.main, () => {
    command.noteScriptFiles(opening.main);
    return noted.splice(0);
  });
  const address = await servePlayer(script, opening, port).catch((error) => {
    throw error.code === "EADDRINUSE" ? new Error(`port ${port} is in use`) : error;
  });
  console.log(`Playing ${file} at ${address} (Ctrl-C to stop)`);
  if (process.stdout.isTTY) openBrowser(address);
}
