// Makes the tour from the tutorial. Each section is a step. Its first `boss` block is the script,
// each `diff` block is an edit to that, and each command gets a button that does the like here.
import { readFileSync } from "node:fs";
import { addressOf } from "./manual.mjs";
import { makeMarkdown } from "./markdown.mjs";

/** @import { Example } from "../site.mjs" */
/** @import { Edit, Part, Tutorial } from "../tour.mjs" */

const TUTORIAL = "docs/start/tutorial.md";
/** The tutorial puts these around what makes sense only at a command line. */
const LEFT_OUT = /<!-- not in the tour -->.*?<!-- end -->/gs;

/**
 * @param {string} diff
 * @param {string} script
 * @returns {Edit}
 */
function editOf(diff, script) {
  const lines = diff.split("\n");
  /** @param {string} sign of the lines to leave out */
  const without = (sign) => lines.filter((line) => line[0] !== sign)
    .map((line) => `${line.slice(1)}\n`).join("");
  const [before, after] = [without("+"), without("-")];
  const sign = lines.filter((line) => line[0] === "+").map((line) => line.slice(1).trim())
    .find((line) => !script.includes(line));
  if (!sign || !script.includes(before)) throw new Error(`this edit does not fit:\n${diff}`);
  const edited = before ? script.replace(before, () => after) : script + after;
  return { before, after, sign, script: edited };
}

/**
 * @param {string} block
 * @returns {Pick<Part, "action" | "bot" | "prove">}
 */
function actionOf(block) {
  const command = /^(?:\$ )?bosskit (.*)/.exec(block)?.[1] ?? "";
  if (command.startsWith("check ")) return { action: "check", prove: /--prove/.test(command) };
  if (!/^(run|play) /.test(command)) throw new Error(`the tour cannot run this:\n${block}`);
  if (command.includes("--replay")) return { action: "replay" };
  return { action: "play", bot: /--bot (\w+)/.exec(command)?.[1] ?? "" };
}

/**
 * @param {Example[]} examples
 * @returns {Tutorial}
 */
export function makeTour(examples) {
  const markdown = makeMarkdown((href) => {
    const address = addressOf(TUTORIAL, href, examples).replace(/^index\.html/, "");
    return address && `href="${address}"${address.startsWith("#") ? "" : ' target="_blank"'}`;
  });
  /** @type {Tutorial} */
  const tour = { main: "golem.boss", script: "", edits: [], steps: [] };
  /** @type {Part[]} What comes before the first section opens it. */
  let parts = [];
  for (const token of markdown.lexer(readFileSync(TUTORIAL, "utf8").replace(LEFT_OUT, ""))) {
    /** @type {Pick<Part, "action" | "bot" | "prove">} */
    let action = {};
    if (token.type === "space" || (token.type === "heading" && token.depth === 1)) continue;
    if (token.type === "heading" && token.depth === 2) {
      if (tour.steps.length > 0) parts = [];
      tour.steps.push({ title: token.text, parts });
      continue;
    }
    if (token.type === "code" && token.lang === "boss" && !tour.script) {
      // The editor shows it.
      tour.script = `${token.text}\n`;
      continue;
    }
    if (token.type === "code" && token.lang === "diff") {
      tour.edits.push(editOf(token.text, tour.edits.at(-1)?.script ?? tour.script));
      action = { action: "edit" };
    } else if (token.type === "code" && ["sh", "console"].includes(token.lang)) {
      action = actionOf(token.text);
    }
    parts.push({ html: markdown.parser([token]), edits: tour.edits.length, ...action });
  }
  return tour;
}
