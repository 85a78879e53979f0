// Puts the playground together, on the elements of index.html.
import { followAddress } from "./address.mjs";
import { downloadC, downloadReplay, downloadScript, showLink } from "./exports.mjs";
import { addFile, deleteFile, renameFile } from "./file-menu.mjs";
import { showGallery } from "./gallery.mjs";
import { chooseToAdd, chooseToOpen, takeDrops } from "./imports.mjs";
import { Jobs } from "./jobs.mjs";
import { showMyScripts, warnIfNotStored } from "./my-scripts.mjs";
import { attempt } from "./notices.mjs";
import { Tour } from "./tour.mjs";
import { baseName } from "./work/project.mjs";
import { Workbench } from "./workbench.mjs";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const bench = new Workbench(element("fight"));
const jobs = new Jobs(bench);
const tour = new Tour(element("tour"), bench, jobs);
element("files").prepend(bench.editor.tabs.element);
element("files").after(bench.editor.element);
element("script").append(jobs.element);

/** @type {Record<string, () => unknown>} By the `data-action` of their buttons. */
const ACTIONS = {
  "tour": () => tour.start(),
  "close-welcome": () => (element("welcome").hidden = true),
  "examples": showGallery,
  "my-scripts": () => showMyScripts(bench),
  "open": () => chooseToOpen(bench),
  "download-script": () => downloadScript(bench.project),
  "download-replay": () => downloadReplay(bench),
  "download-c": () => downloadC(bench),
  "share": () => showLink(bench),
  "add-file": () => addFile(bench),
  "add-from-disk": () => chooseToAdd(bench),
  "rename-file": () => renameFile(bench),
  "delete-file": () => deleteFile(bench),
};
for (const control of document.querySelectorAll("button")) {
  const action = ACTIONS[control.dataset.action ?? ""];
  if (!action) continue;
  control.onclick = () => {
    /** @type {HTMLElement | null} */ (control.closest("[popover]"))?.hidePopover();
    attempt(action);
  };
}

takeDrops(bench, element("drop"));

const isFirstVisit = () => !location.hash && bench.project.example && !bench.id;

function showWhereItIsKept() {
  const { project, id, shelf } = bench;
  document.title = `${baseName(project.main)} · bosskit playground`;
  element("kept").textContent = id && !shelf.atRisk ? "Saved in this browser" : "";
  warnIfNotStored(bench);
}
bench.addEventListener("open", () => (element("welcome").hidden = !isFirstVisit()));
bench.addEventListener("open", showWhereItIsKept);
bench.addEventListener("save", showWhereItIsKept);
addEventListener("beforeunload", (event) => bench.shelf.atRisk && event.preventDefault());

await followAddress(bench);
// A bot may be playing, and its noise should not start with the visitor's first click.
bench.pane.player.setMuted(true);
element("loading").remove();
