// Reads the files that the user drops on the page or chooses. Errors are sentences for the user.
import { unzipSync } from "fflate";
import { MAX_FILES, baseName, isBulletML, pathsNamedIn, problemWithPath } from "./project.mjs";

/** @import { Tools } from "../../tools/client.mjs" */
/** @import { Project } from "./project.mjs" */

/** @typedef {Map<string, Uint8Array>} Contents By path. */
/** @typedef {Map<string, string>} Texts By path. */

/** The compiler takes no larger script. The same goes for a zip file, and its scripts in all. */
export const MAX_FILE_BYTES = 4 << 20;

/** @type {(name: string, problem: string) => Error} */
const refusal = (name, problem) => new Error(`Cannot open ${name}: ${problem}.`);

/** @param {File} file */
export async function bytesOf(file) {
  if (file.size > MAX_FILE_BYTES) throw refusal(file.name, "it is over the limit of 4 MB");
  return new Uint8Array(await file.arrayBuffer().catch(() => {
    throw refusal(file.name, "it cannot be read");
  }));
}

/**
 * @param {File[]} files scripts and BulletML files
 * @returns {Promise<Contents>}
 */
export async function contentsOf(files) {
  if (files.length > MAX_FILES) throw new Error(`A script may have at most ${MAX_FILES} files.`);
  const contents = new Map();
  for (const file of files) {
    const problem = problemWithPath(file.name);
    if (problem) throw refusal(file.name, problem);
    if (contents.has(file.name)) throw new Error(`Two of the files are named ${file.name}.`);
    contents.set(file.name, await bytesOf(file));
  }
  return contents;
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 * @returns {{scripts: Contents, others: string[]}} with the paths of the files that are left out
 */
export function unzip(name, bytes) {
  /** @type {string[]} */
  const others = [];
  let [count, total] = [0, 0];
  /** @param {import("fflate").UnzipFileInfo} entry */
  function filter({ name: path, size, originalSize }) {
    // macOS adds a hidden twin of each file.
    if (problemWithPath(path) || baseName(path).startsWith("._")) {
      others.push(path);
      return false;
    }
    total += Math.max(size, originalSize);
    return ++count <= MAX_FILES && total <= MAX_FILE_BYTES;
  }
  let scripts;
  try {
    scripts = new Map(Object.entries(unzipSync(bytes, { filter })));
  } catch {
    throw refusal(name, "it is damaged, or is not a zip file");
  }
  if (count > MAX_FILES) throw refusal(name, `it has more than ${MAX_FILES} scripts`);
  if (total > MAX_FILE_BYTES) throw refusal(name, "its scripts are over the limit of 4 MB");
  if (count === 0) throw refusal(name, "it has no .boss or .xml file");
  return { scripts, others };
}

/**
 * @param {Contents} contents
 * @param {Tools} tools
 * @returns {Promise<Texts>}
 */
export async function textsOf(contents, tools) {
  const decoded = await tools.decode(contents);
  return new Map([...contents.keys()].map((path, i) => {
    const { text, problem = "" } = decoded[i];
    if (text === undefined) throw refusal(path, problem);
    return [path, text];
  }));
}

/**
 * Where each file goes, if `main` is the main script. A browser tells only a file's own name, so
 * a part goes in the folder where a `use` looks for it.
 * @param {Texts} texts
 * @param {string} main
 * @returns {Map<string, string>} for the files that it leads to
 */
function placesFrom(texts, main) {
  const places = new Map([[main, main]]);
  for (const [name, path] of places) {
    for (const named of pathsNamedIn(path, texts.get(name) ?? "")) {
      const part = texts.has(named) ? named : baseName(named);
      if (texts.has(part) && !places.has(part) && !problemWithPath(named)) places.set(part, named);
    }
  }
  return places;
}

/**
 * The main script is the one that leads to the most others. A BulletML file by itself becomes one.
 * @param {Contents} contents of at least one file
 * @param {Tools} tools
 * @returns {Promise<Project>}
 */
export async function projectOf(contents, tools) {
  const scripts = [...contents.keys()].filter((path) => !isBulletML(path));
  if (scripts.length === 0) return importPattern(contents, tools);
  const texts = await textsOf(contents, tools);
  const { main, places } = scripts.map((main) => ({ main, places: placesFrom(texts, main) }))
    .reduce((a, b) => (b.places.size > a.places.size ? b : a));
  const files = [...texts].map(([name, text]) => [places.get(name) ?? name, text]);
  return { main, files: Object.fromEntries(files) };
}

/**
 * @param {Contents} contents
 * @param {Tools} tools
 * @returns {Promise<Project>}
 */
async function importPattern(contents, tools) {
  if (contents.size > 1) {
    throw new Error("Open BulletML files one at a time, or add them with the File menu.");
  }
  const [path] = contents.keys();
  const { script, report } = await tools.importBulletML(contents, path);
  if (script === undefined) throw new Error(report);
  const main = path.replace(/\.xml$/i, ".boss");
  return { main, files: { [main]: script } };
}
