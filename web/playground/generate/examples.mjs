// Gathers each of the gallery's examples from examples/, with the files that it names.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { posix } from "node:path";
import { folderOf, pathsNamedIn, problemWithPath } from "../work/project.mjs";

/** @import { Example } from "../site.mjs" */

/**
 * @typedef {object} Choice
 * @property {string} script its path in examples/
 * @property {string} [title] if its file's name will not do
 * @property {string} [about] if its first sentence will not do
 * @property {string} [bot] that plays when it opens
 * @property {number} [frame] to take its picture at
 * @property {string} [picture] the address of one that the site has already
 */

/** @type {(name: string, title: string, about: string, frame: number, bot?: string) => Choice} */
const fight = (name, title, about, frame, bot = "hero") =>
  ({ script: `${name}/${name}.boss`, title, about, frame, bot });

/** @param {string} folder */
const scriptsIn = (folder) => readdirSync(`examples/${folder}`).sort()
  .filter((name) => name.endsWith(".boss")).map((name) => ({ script: `${folder}/${name}` }));

/** @returns {Record<string, Choice[]>} by group. The very first greets a visitor. */
const choices = () => ({
  "Fights": [
    fight("cheese", "The Cheese", "A 16-bit boss that is a list of steps.", 690),
    fight("danmaku", "The Lantern Moth", "A shooter boss with lasers and BulletML.", 400),
    fight("skeith", "Skeith", "A large 3D action-RPG boss, in three phases.", 900),
    fight("warden", "The Warden", "A small boss on the battle library.", 300),
    fight("data-bug", "The Data Bug", "A mid-boss that changes its form.", 90),
    { script: "danmaku/practice.boss", title: "First Frost", frame: 380,
      about: "One of the Moth's attacks, on its own. Press Dodge." },
    fight("exit-gates", "Exit gates", "A turn-based battle that can softlock.", 300),
    fight("town", "The towns", "A hub that leads to two of these fights.", 200, "tour"),
  ],
  "Bullet patterns": scriptsIn("patterns").map(({ script }) => {
    return { script, picture: `manual/images/pattern-${posix.basename(script, ".boss")}.png` };
  }),
  "For the checker: open one, and press Check": [
    ...scriptsIn("softlocks"),
    { script: "two-knights/two-knights.boss", bot: "hero" },
  ],
});

/** @param {string} path in examples/ */
const read = (path) => readFileSync(`examples/${path}`, "utf8");

/**
 * Every file that a script leads to, itself first.
 * @param {string} script
 */
function filesOf(script) {
  const paths = new Set([script]);
  for (const path of paths) {
    if (path.endsWith(".boss")) pathsNamedIn(path, read(path)).forEach((named) => paths.add(named));
    if (!/\.(obj|mtl)$/.test(path)) continue;
    for (const [, name] of read(path).matchAll(/^(?:mtllib|map_Kd) (.+)/gm)) {
      paths.add(posix.join(folderOf(path), name));
    }
  }
  return [...paths];
}

/** @param {string} script */
function firstSentence(script) {
  const comment = /^(\/\/.*\n)+/.exec(read(script))?.[0].replace(/\/\/ ?/g, "") ?? "";
  return comment.replace(/\s+/g, " ").replace(/(?<=\.) .*/, "");
}

/**
 * @param {string} group
 * @param {Choice} choice
 * @param {string} site
 * @param {string} bosskit
 * @returns {Example}
 */
function writeExample(group, { script, title, about, bot, frame, picture }, site, bosskit) {
  const id = posix.basename(script, ".boss");
  const paths = filesOf(script);
  const root = paths.every((path) => path.startsWith(folderOf(script))) ? folderOf(script) : "";
  /** @type {Record<string, string>} */
  const files = {};
  /** @type {Record<string, string>} */
  const art = {};
  for (const path of paths) {
    if (!problemWithPath(path)) files[path.slice(root.length)] = read(path);
    else cpSync(`examples/${path}`, `${site}/${(art[path.slice(root.length)] = `art/${path}`)}`);
  }
  const project = { main: script.slice(root.length), files, example: id, bot };
  writeFileSync(`${site}/examples/${id}.json`, JSON.stringify(project));

  if (frame !== undefined) {
    picture = `examples/${id}.png`;
    execFileSync(bosskit, ["render", `examples/${script}`, "--frame", `${frame}`, "--width", "360",
      ...(bot ? ["--bot", bot] : []), "-o", `${site}/${picture}`]);
  }
  title ??= id[0].toUpperCase() + id.slice(1).replaceAll("-", " ");
  return { id, group, title, about: about ?? firstSentence(script), picture, art };
}

/**
 * @param {string} site the folder to write them in
 * @param {string} bosskit the command that draws their pictures
 */
export function writeExamples(site, bosskit) {
  mkdirSync(`${site}/examples`);
  return Object.entries(choices()).flatMap(([group, members]) => {
    return members.map((choice) => writeExample(group, choice, site, bosskit));
  });
}
