// A script with its parts, as the playground edits, stores and shares it.

/**
 * @typedef {object} Project
 * @property {string} main the path of the file that is run
 * @property {Record<string, string>} files the text of each script, by its path
 * @property {string} [example] the example that it began as, whose art it can use
 * @property {string} [bot]
 * @property {number} [seed]
 * @property {string[]} [sets] params, each as "NAME=VALUE"
 * @property {number} [tourStep] if it is the tour's script, the step that was last shown
 */

/** Links and browsers hold this form, so every later release must still read it. */
const VERSION = 1;

export const MAX_FILES = 200;
const MAX_PATH_LENGTH = 200;

/**
 * A path is also a name in a zip file, so it may not lead out of its folder on any system.
 * @param {string} path
 * @returns {string} why a project cannot have such a file, or ""
 */
export function problemWithPath(path) {
  if (path.length > MAX_PATH_LENGTH) return `a name may have at most ${MAX_PATH_LENGTH} characters`;
  if (!/\.(boss|xml)$/i.test(path)) return "a name must end in .boss or .xml";
  if (/[\\:\p{Cc}\p{Cs}]/u.test(path)) return "a name may not hold \\, : or a control character";
  if (path.split("/").some((part) => ["", ".", ".."].includes(part))) {
    return "a name may not lead out of the script's folder";
  }
  return "";
}

/** @param {string} text */
const withPlainLineEnds = (text) => text.replace(/\r\n?/g, "\n");

/** @param {string} path */
export const isBulletML = (path) => /\.xml$/i.test(path);

/** @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} path */
export const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

/** @param {Project} project */
export const nameOf = ({ main }) => baseName(main).replace(/\.\w+$/, "");

/**
 * The files that a script names with `use`, `file()` or `mesh()`.
 * @param {string} path
 * @param {string} text
 */
export function pathsNamedIn(path, text) {
  const naming = /(?:^[ \t]*use |\b(?:file|mesh)\()[ \t]*"([^"\n]+)"/gm;
  return [...text.matchAll(naming)].map(([, named]) => {
    const parts = [];
    for (const part of (folderOf(path) + named).split("/")) {
      if (part === ".." && parts.length > 0) parts.pop();
      else if (part !== ".") parts.push(part);
    }
    return parts.join("/");
  });
}

/**
 * The paths of the scripts and BulletML files that a project names but does not have.
 * @param {Project} project
 */
export function missingParts({ files }) {
  return Object.entries(files).flatMap(([path, text]) => pathsNamedIn(path, text))
    .filter((path) => !problemWithPath(path) && !(path in files));
}

/** @param {Project} project */
export const writeProject = (project) => JSON.stringify({ version: VERSION, ...project });

/** @type {(value: unknown) => boolean} */
const isText = (value) => typeof value === "string";

/** @type {(value: unknown) => boolean} */
const isCount = (value) => typeof value === "number" && value >>> 0 === value;

/** @type {Record<string, (value: unknown) => boolean>} */
const OPTIONAL = {
  example: isText,
  bot: isText,
  seed: isCount,
  sets: (value) => Array.isArray(value) && value.every(isText),
  tourStep: isCount,
};

/**
 * Trusts nothing in the text. Its error's message can follow a colon.
 * @param {string} json
 * @returns {Project}
 */
export function readProject(json) {
  let given;
  try {
    given = JSON.parse(json);
  } catch {
    throw new Error("it holds no script");
  }
  if (!isCount(given?.version) || !(given.files instanceof Object)) {
    throw new Error("it holds no script");
  }
  if (given.version > VERSION) throw new Error("it was made by a later release of bosskit");
  const entries = Object.entries(given.files);
  if (entries.length > MAX_FILES) throw new Error(`it has more than ${MAX_FILES} files`);
  /** @type {Project} */
  const project = { main: given.main, files: {} };
  for (const [path, text] of entries) {
    const problem = isText(text) ? problemWithPath(path) : "it is not text";
    if (problem) throw new Error(`one of its files is refused, since ${problem}`);
    project.files[path] = withPlainLineEnds(text);
  }
  if (!isText(given.main) || !Object.hasOwn(project.files, given.main)) {
    throw new Error("its main file is missing");
  }
  for (const [key, fits] of Object.entries(OPTIONAL)) {
    if (!(key in given)) continue;
    if (!fits(given[key])) throw new Error(`its \`${key}\` is not valid`);
    Object.assign(project, { [key]: given[key] });
  }
  return project;
}
