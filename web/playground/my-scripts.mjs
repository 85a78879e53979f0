// The dialog that lists the user's scripts, and the warning for when they cannot be stored.
import { button, fill, make } from "../pane/dom.mjs";
import { confirmDeletion, showDialog } from "./dialogs.mjs";
import { downloadScript } from "./exports.mjs";
import { attempt, notify, withdraw } from "./notices.mjs";
import { fetchFile } from "./site.mjs";
import { download } from "./work/downloads.mjs";
import { baseName } from "./work/project.mjs";

/** @import { Entry } from "./work/shelf.mjs" */
/** @import { Workbench } from "./workbench.mjs" */

const TEMPLATES = { shooter: "New shooter boss", melee: "New melee boss" };

/** @param {Workbench} bench */
export function warnIfNotStored(bench) {
  if (!bench.shelf.atRisk) return withdraw("storage");
  const message = "Not saved: this browser's storage is full or turned off. Your work lasts until "
    + "you close this page. Download it, or delete a script that you no longer need.";
  notify("storage", message, { "Show my scripts": () => showMyScripts(bench) });
}

/** @param {Entry} entry */
function describe({ project, problem, stored, time }) {
  if (!project) return `It cannot be opened: ${problem}.`;
  const count = Object.keys(project.files).length;
  const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return [stored ? when : "not saved", count > 1 && `${count} files`].filter(Boolean).join(", ");
}

/** @param {Workbench} bench */
export function showMyScripts(bench) {
  const list = make("ul", { className: "scripts" });

  /** @param {Entry} entry */
  function rowOf(entry) {
    const { id, project, json } = entry;
    const name = project ? baseName(project.main) : "A damaged script";
    const remove = () => {
      bench.shelf.remove(id);
      if (id === bench.id) location.hash = "";
      warnIfNotStored(bench);
      show();
      dialog.querySelector("button")?.focus();
    };
    const keep = () => (project ? downloadScript(project) : download("damaged.json", json));
    return make(
      "li",
      {},
      project ? make("a", { href: `#saved=${id}`, onclick: () => dialog.close() }, name) : name,
      make("span", { className: "hint" }, describe(entry)),
      button("Download", () => attempt(keep), "quiet"),
      button("Delete", () => confirmDeletion(name, remove), "quiet"),
    );
  }

  function show() {
    const rows = bench.shelf.list().map(rowOf);
    const none = "None yet. An example that you edit is kept here, in this browser.";
    fill(list, ...rows, rows.length === 0 && make("li", { className: "hint" }, none));
  }

  const starters = Object.entries(TEMPLATES).map(([name, label]) => {
    return button(label, () => attempt(async () => {
      dialog.close();
      const text = await (await fetchFile(`templates/${name}.boss`)).text();
      await bench.adopt({ main: "boss.boss", files: { "boss.boss": text }, bot: "hero" });
    }));
  });
  const dialog = showDialog("My scripts", "", make("div", { className: "row" }, ...starters), list);
  show();
}
