// Adds a file to the project, renames one or deletes one.
import { ask, confirmDeletion } from "./dialogs.mjs";
import { MAX_FILES, folderOf, problemWithPath } from "./work/project.mjs";

/** @import { Workbench } from "./workbench.mjs" */

/**
 * A name is given as the main script would `use` it.
 * @param {Workbench} bench
 * @param {string} title
 * @param {string} path to suggest
 * @param {(path: string) => void} take
 */
function askForPath({ project, editor }, title, path, take) {
  const folder = path.startsWith(folderOf(project.main)) ? folderOf(project.main) : "";
  const dialog = ask(title, "Name", path.slice(folder.length), (name) => {
    const chosen = folder + (/\.\w+$/.test(name) ? name : `${name}.boss`);
    const problem = chosen in project.files ? "there is such a file" : problemWithPath(chosen);
    if (!problem) take(chosen);
    return problem && `Choose another: ${problem}.`;
  });
  dialog.addEventListener("close", () => editor.focus());
}

/** @param {Workbench} bench */
export function addFile(bench) {
  const { main, files } = bench.project;
  if (Object.keys(files).length >= MAX_FILES) {
    throw new Error(`A script may have at most ${MAX_FILES} files.`);
  }
  askForPath(bench, "Add", `${folderOf(main)}part.boss`, (path) => bench.setFile(path, ""));
}

/** @param {Workbench} bench */
function ownFile({ project, editor }) {
  if (editor.current in project.files) return editor.current;
  throw new Error("This file is part of the standard library.");
}

/** @param {Workbench} bench */
export function renameFile(bench) {
  const { project } = bench;
  const old = ownFile(bench);
  askForPath(bench, "Rename", old, (path) => {
    bench.setFile(path, project.files[old]);
    if (old === project.main) project.main = path;
    bench.setFile(old, null);
    if (path === project.main) bench.reopen();
    else bench.editor.tabs.choose(path);
  });
}

/** @param {Workbench} bench */
export function deleteFile(bench) {
  const path = ownFile(bench);
  if (path === bench.project.main) {
    throw new Error("This is the main file. To delete the whole script, go to My scripts.");
  }
  confirmDeletion(path, () => bench.setFile(path, null));
}
