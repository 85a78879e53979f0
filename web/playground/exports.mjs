// The ways to take work out of the playground: downloads, and a link.
import { button, make } from "../pane/dom.mjs";
import { showDialog } from "./dialogs.mjs";
import { messageOf } from "./notices.mjs";
import { artOf, fetchArt } from "./site.mjs";
import { download, downloadZip } from "./work/downloads.mjs";
import { pack } from "./work/link.mjs";
import { baseName, nameOf } from "./work/project.mjs";

/** @import { Project } from "./work/project.mjs" */
/** @import { Workbench } from "./workbench.mjs" */

/** @param {Project} project */
export async function downloadScript(project) {
  // The text is the user's work, so they get it even when the example's art cannot be fetched.
  const art = await artOf(project).then(fetchArt).catch(() => undefined);
  const files = [...Object.entries(project.files), ...(art ?? [])];
  if (files.length === 1) download(baseName(project.main), project.files[project.main]);
  else downloadZip(`${nameOf(project)}.zip`, files);
  if (!art) throw new Error("The download has your scripts, but the art could not be loaded.");
}

/** @param {Workbench} bench */
export async function downloadReplay({ pane, project }) {
  if (pane.player.state.status === "empty") throw new Error("There is no fight to record yet.");
  download(`${nameOf(project)}.replay`, await pane.player.replay());
}

/** @param {Workbench} bench */
export async function downloadC(bench) {
  const { tools, project } = bench;
  const { source, header, report } = await tools.buildC(await bench.filesForTools(), project.main);
  if (!source || !header) throw new Error(`The script does not build.\n${report}`);
  const name = nameOf(project);
  downloadZip(`${name}-c.zip`, [[`${name}.c`, source], [`${name}.h`, header]]);
}

/** @param {Workbench} bench */
export async function showLink({ project }) {
  const packed = await pack(project).catch((error) => {
    throw new Error(`Cannot make a link: ${messageOf(error)}. Download the script instead.`);
  });
  const value = new URL(`#script=${packed}`, location.href).href;
  const box = make("input", { type: "text", readOnly: true, value, ariaLabel: "Link" });
  const outcome = make("p", { role: "status" });
  const copy = button("Copy", async () => {
    box.select();
    try {
      await navigator.clipboard.writeText(value);
      outcome.textContent = "Copied.";
    } catch {
      outcome.textContent = "This browser will not let the page copy it. It is selected for you.";
    }
  }, "primary");
  const about = "The link holds the whole script as it is now. Nothing is uploaded.";
  const row = make("div", { className: "row" }, box, copy);
  showDialog("Share", "small", make("p", {}, about), row, outcome);
  copy.focus();
}
