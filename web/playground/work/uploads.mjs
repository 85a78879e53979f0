// Makes a project of the files that the user drops on the page or chooses.
import {
  MAX_FILES, baseName, pathsNamedIn, problemWithPath, withPlainLineEnds,
} from "./project.mjs";

/** @import { Tools } from "../../tools/client.mjs" */
/** @import { Project } from "./project.mjs" */

/** The compiler takes no larger file. */
const MAX_FILE_BYTES = 4 << 20;

/** @param {File} file */
const isBulletML = (file) => /\.xml$/i.test(file.name);

/**
 * Unlike Blob.text, a FileReader heeds the byte-order mark of UTF-16.
 * @param {File} file
 */
async function textOf(file) {
  const reader = new FileReader();
  reader.readAsText(file);
  await new Promise((resolve) => (reader.onloadend = resolve));
  if (typeof reader.result !== "string") throw new Error(`${file.name} cannot be read.`);
  if (reader.result.includes("\0")) throw new Error(`${file.name} is not text. Save it as UTF-8.`);
  return withPlainLineEnds(reader.result);
}

/**
 * @param {File} file
 * @param {Tools} tools
 * @returns {Promise<Project>}
 */
async function importPattern(file, tools) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { script, report } = await tools.importBulletML(new Map([[file.name, bytes]]), file.name);
  if (script === undefined) throw new Error(report);
  const main = file.name.replace(/\.xml$/i, ".boss");
  return { main, files: { [main]: script } };
}

/**
 * A browser tells only a file's own name. So the main script is the one that leads to the most
 * others, and each part goes in the folder where a `use` looks for it.
 * @param {Map<string, string>} texts by name
 * @returns {Project}
 */
function arrange(texts) {
  const arrangements = [...texts.keys()].map((main) => {
    const paths = new Map([[main, main]]);
    for (const [name, path] of paths) {
      for (const named of pathsNamedIn(path, texts.get(name) ?? "")) {
        const part = baseName(named);
        if (texts.has(part) && !paths.has(part) && !problemWithPath(named)) paths.set(part, named);
      }
    }
    return { main, paths };
  });
  const { main, paths } = arrangements.reduce((a, b) => (b.paths.size > a.paths.size ? b : a));
  const files = [...texts].map(([name, text]) => [paths.get(name) ?? name, text]);
  return { main, files: Object.fromEntries(files) };
}

/**
 * A BulletML file by itself becomes a script. Rejects with a sentence for the user.
 * @param {File[]} files at least one
 * @param {Tools} tools
 * @returns {Promise<Project>}
 */
export async function projectOfFiles(files, tools) {
  if (files.length > MAX_FILES) throw new Error(`A script may have at most ${MAX_FILES} files.`);
  for (const [i, { name, size }] of files.entries()) {
    const problem = size > MAX_FILE_BYTES ? "it is over the limit of 4 MB" : problemWithPath(name);
    if (problem) throw new Error(`Cannot open ${name}: ${problem}.`);
    if (files.findIndex((other) => other.name === name) < i) {
      throw new Error(`Two of the files are named ${name}.`);
    }
  }
  if (files.every(isBulletML)) {
    if (files.length > 1) throw new Error("Open BulletML files one at a time.");
    return importPattern(files[0], tools);
  }
  const texts = new Map();
  for (const file of files.toSorted((a, b) => Number(isBulletML(a)) - Number(isBulletML(b)))) {
    texts.set(file.name, await textOf(file));
  }
  return arrange(texts);
}
