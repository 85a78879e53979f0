// Opens what the page's address names after its `#`:
//
//     script=TEXT   a project that was packed into the link
//     example=ID    one of the gallery's
//     saved=ID      one of the user's, in this browser
//     (nothing)     the one that the user changed last, or else the first example
import { messageOf, notify, withdraw } from "./notices.mjs";
import { artOf, fetchExample, listExamples } from "./site.mjs";
import { unpack } from "./work/link.mjs";

/** @import { Project } from "./work/project.mjs" */
/** @import { Shelf } from "./work/shelf.mjs" */
/** @import { Workbench } from "./workbench.mjs" */

/**
 * @param {string} fragment
 * @param {Shelf} shelf
 * @returns {Promise<{project: Project, id: string}>}
 */
async function find(fragment, shelf) {
  const [, kind, value] = /^(?:#(\w+)(?:=|%3D))?(.*)$/is.exec(fragment) ?? [];
  if (kind === "script") return { project: await unpack(value), id: "" };
  if (kind === "example") return { project: await fetchExample(value), id: "" };
  if (kind === "saved") {
    const { project, problem } = shelf.take(value) ?? {};
    if (project) return { project, id: value };
    throw new Error(problem ?? "it names a script that is not saved in this browser. Its owner can "
      + "make a link that holds the script, with Share");
  }
  if (fragment) throw new Error("it names no script or example");
  const latest = shelf.list().find(({ project }) => project);
  return find(latest ? `#saved=${latest.id}` : `#example=${(await listExamples())[0].id}`, shelf);
}

/**
 * Opens it now, and whenever it changes. If that fails, what was open stays open.
 * @param {Workbench} bench
 */
export function followAddress(bench) {
  let shown = "";
  let latest = 0;
  for (const type of ["open", "save"]) {
    bench.addEventListener(type, () => {
      if (type === "open") latest++;
      shown = bench.id ? `#saved=${bench.id}` : location.hash;
    });
  }

  /** @param {string} fragment */
  async function open(fragment) {
    const turn = ++latest;
    const { project, id } = await find(fragment, bench.shelf);
    const art = await artOf(project);
    if (turn !== latest) return;
    if (id) history.replaceState(null, "", `#saved=${id}`);
    bench.open(project, id, art);
  }

  async function follow() {
    withdraw("address");
    const fragment = location.hash;
    try {
      await open(fragment);
    } catch (error) {
      const problem = messageOf(error);
      notify("address", problem.endsWith(".") ? problem : `Cannot open this link: ${problem}.`);
      history.replaceState(null, "", shown || location.pathname + location.search);
      // The first failure is the one to tell of.
      if (fragment && !bench.project.main) await open("").catch(() => {});
    }
  }
  addEventListener("hashchange", follow);
  return follow();
}
