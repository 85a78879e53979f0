// The ways to bring files into the playground: by choosing them, or by dropping them on the page.
import { make } from "../pane/dom.mjs";
import { attempt } from "./notices.mjs";
import { listExamples } from "./site.mjs";
import { MAX_FILES, baseName, folderOf, missingParts } from "./work/project.mjs";
import { bytesOf, contentsOf, projectOf, textsOf, unzip } from "./work/uploads.mjs";

/** @import { Workbench } from "./workbench.mjs" */

/**
 * A download of an example has its art too, which the site can supply again.
 * @param {Workbench} bench
 * @param {File} file
 */
async function openZip(bench, file) {
  const { scripts, others } = unzip(file.name, await bytesOf(file));
  const project = await projectOf(scripts, bench.tools);
  const origin = others.length === 0 ? undefined : (await listExamples()).find(({ art }) => {
    const paths = Object.keys(art);
    return paths.length === others.length && paths.every((path) => others.includes(path));
  });
  await bench.adopt({ ...project, example: origin?.id });
}

/**
 * @param {Workbench} bench
 * @param {File} file
 */
async function openReplay(bench, file) {
  const [text] = (await textsOf(new Map([[file.name, await bytesOf(file)]]), bench.tools)).values();
  await bench.watch(text);
}

/**
 * Adds files to the open script. One that it has already gets the new text, as an edit to undo.
 * @param {Workbench} bench
 * @param {File[]} chosen
 */
async function addFiles(bench, chosen) {
  const { project, editor } = bench;
  const texts = await textsOf(await contentsOf(chosen), bench.tools);
  if (project !== bench.project) return;
  const known = [...missingParts(project), ...Object.keys(project.files)];
  const placed = [...texts].map(([name, text]) => {
    return [known.find((path) => baseName(path) === name) ?? folderOf(project.main) + name, text];
  });
  if (Object.keys({ ...project.files, ...Object.fromEntries(placed) }).length > MAX_FILES) {
    throw new Error(`A script may have at most ${MAX_FILES} files.`);
  }
  for (const [path, text] of placed) {
    const old = project.files[path];
    if (old === undefined) bench.setFile(path, text);
    else editor.change(path, { from: 0, to: old.length, insert: text });
  }
}

/**
 * Files make a new script, unless they are all parts that the open one names and lacks.
 * @param {Workbench} bench
 * @param {File[]} chosen
 */
async function openFiles(bench, chosen) {
  const [first] = chosen;
  if (chosen.length === 1 && /\.zip$/i.test(first.name)) return openZip(bench, first);
  if (chosen.length === 1 && /\.replay$/i.test(first.name)) return openReplay(bench, first);
  const wanted = missingParts(bench.project).map(baseName);
  if (chosen.every(({ name }) => wanted.includes(name))) return addFiles(bench, chosen);
  return bench.adopt(await projectOf(await contentsOf(chosen), bench.tools));
}

/**
 * @param {string} accept the endings of their names
 * @param {(chosen: File[]) => unknown} take
 */
function choose(accept, take) {
  const chooser = make("input", { type: "file", multiple: true, accept });
  chooser.onchange = () => chooser.files?.length && attempt(() => take([...chooser.files ?? []]));
  chooser.click();
}

/** @param {Workbench} bench */
export function chooseToOpen(bench) {
  choose(".boss,.xml,.zip,.replay", (chosen) => openFiles(bench, chosen));
}

/** @param {Workbench} bench */
export function chooseToAdd(bench) {
  choose(".boss,.xml", (chosen) => addFiles(bench, chosen));
}

/**
 * @param {Workbench} bench
 * @param {HTMLElement} sign that shows while files are held over the page
 */
export function takeDrops(bench, sign) {
  /** @param {DragEvent} event */
  function take(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Otherwise the browser would leave the page for the file, or the editor would paste it in.
    event.preventDefault();
    event.stopPropagation();
    sign.hidden = event.type !== "dragover";
    const dropped = event.type === "drop" ? [...event.dataTransfer.files] : [];
    if (dropped.length > 0) attempt(() => openFiles(bench, dropped));
  }
  addEventListener("dragover", take, { capture: true });
  addEventListener("dragleave", take, { capture: true });
  addEventListener("drop", take, { capture: true });
}
