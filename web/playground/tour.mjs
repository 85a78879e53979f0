// The tutorial, a section at a time, with a button for each edit and command in it.
import { button, fill, make } from "../pane/dom.mjs";
import { attempt, notify, withdraw } from "./notices.mjs";
import { fetchFile } from "./site.mjs";

/** @import { Jobs } from "./jobs.mjs" */
/** @import { Workbench } from "./workbench.mjs" */

/**
 * @typedef {object} Edit
 * @property {string} before the lines that it replaces; "" to add at the end
 * @property {string} after
 * @property {string} sign a line that only this edit adds, which shows that it has been made
 * @property {string} script the whole tutorial's script once it is made
 */

/**
 * @typedef {object} Part
 * @property {string} html
 * @property {"edit" | "play" | "check" | "replay"} [action]
 * @property {number} edits how many of the edits come before it, or are it
 * @property {string} [bot]
 * @property {boolean} [prove]
 */

/**
 * What generate/tour.mjs makes of the tutorial.
 * @typedef {object} Tutorial
 * @property {string} main
 * @property {string} script as it starts
 * @property {Edit[]} edits
 * @property {{title: string, parts: Part[]}[]} steps
 */

const LABELS = {
  edit: "Make this edit",
  play: "Run it here",
  check: "Check it here",
  replay: "Watch the replay",
};

export class Tour {
  #element;
  #bench;
  #jobs;
  /** @type {Tutorial | undefined} */
  #tutorial;
  /** @type {Map<HTMLButtonElement, number>} Each with the number of its edit, from 1. */
  #editButtons = new Map();

  /**
   * @param {HTMLElement} element
   * @param {Workbench} bench
   * @param {Jobs} jobs
   */
  constructor(element, bench, jobs) {
    this.#element = element;
    this.#bench = bench;
    this.#jobs = jobs;
    bench.addEventListener("open", () => {
      withdraw("tour");
      if (bench.project.tourStep === undefined) element.hidden = true;
      else this.#load().then(() => this.#show(), (error) => notify("tour", error.message));
    });
    bench.addEventListener("edit", () => this.#showEditsMade());
  }

  /** Goes on from where the user left the tour, or else begins it. */
  async start() {
    const { main, script } = await this.#load();
    const bench = this.#bench;
    const begun = bench.shelf.list().find(({ project }) => project?.tourStep !== undefined);
    if (bench.project.tourStep !== undefined) this.#show();
    else if (begun) location.hash = `saved=${begun.id}`;
    else await bench.adopt({ main, files: { [main]: script }, tourStep: 0 });
  }

  /** @returns {Promise<Tutorial>} */
  async #load() {
    return (this.#tutorial ??= await (await fetchFile("tour.json")).json());
  }

  /** @param {number} step */
  #turnTo(step) {
    this.#bench.project.tourStep = step;
    this.#bench.save();
    this.#show();
  }

  #show() {
    const { tourStep } = this.#bench.project;
    if (!this.#tutorial || tourStep === undefined) return;
    const { steps } = this.#tutorial;
    const at = Math.min(tourStep, steps.length - 1);
    const heading = make("h2", { tabIndex: -1 }, steps[at].title);
    const close = () => {
      this.#element.hidden = true;
      this.#bench.editor.focus();
    };
    this.#editButtons.clear();
    fill(
      this.#element,
      make("header", {}, heading, button("Close", close, "quiet")),
      make("div", { className: "prose" }, ...steps[at].parts.map((part) => this.#viewOf(part))),
      make(
        "footer",
        {},
        make("span", { className: "hint" }, `Step ${at + 1} of ${steps.length}`),
        at > 0 && button("Back", () => this.#turnTo(at - 1)),
        at < steps.length - 1
          ? button("Next", () => this.#turnTo(at + 1), "primary")
          : button("Begin again", () => this.#replaceScript(0, 0)),
      ),
    ).hidden = false;
    this.#showEditsMade();
    heading.focus();
  }

  /** @param {Part} part */
  #viewOf(part) {
    // This is the project's own tutorial, and holds nothing of the user's.
    const view = make("div", { innerHTML: part.html });
    if (!part.action) return view;
    const press = button(LABELS[part.action], () => attempt(() => this.#act(part)), "primary");
    if (part.action === "edit") this.#editButtons.set(press, part.edits);
    view.className = "try";
    view.append(press);
    return view;
  }

  #editsMade() {
    const { main, files } = this.#bench.project;
    const edits = this.#tutorial?.edits ?? [];
    return edits.findLastIndex(({ sign }) => files[main].includes(sign)) + 1;
  }

  #showEditsMade() {
    if (this.#element.hidden) return;
    for (const [press, edits] of this.#editButtons) {
      const made = edits <= this.#editsMade();
      press.textContent = made ? "Done" : LABELS.edit;
      press.ariaDisabled = String(made);
    }
  }

  /**
   * Opens the tutorial's own text as a new script, so that the user's is left as it is.
   * @param {number} count of the edits that it has had
   * @param {number | undefined} tourStep
   */
  #replaceScript(count, tourStep) {
    if (!this.#tutorial) return;
    const { main, script, edits } = this.#tutorial;
    this.#bench.adopt({ main, files: { [main]: edits[count - 1]?.script ?? script }, tourStep });
  }

  /**
   * Makes those of the first edits that the user has not made.
   * @param {number} count
   * @returns {boolean} whether they all fitted
   */
  #catchUp(count) {
    const { project, editor } = this.#bench;
    for (const { before, after } of this.#tutorial?.edits.slice(this.#editsMade(), count) ?? []) {
      const text = project.files[project.main];
      const from = before ? text.indexOf(before) : text.length;
      if (from < 0) {
        notify("tour", "The tour's edit does not fit, because you have changed those lines. Make "
          + "it by hand, or go on with the tour's own script. Yours stays in My scripts.", {
          "Use the tour's script": () => this.#replaceScript(count, project.tourStep),
          "Close": () => withdraw("tour"),
        });
        return false;
      }
      editor.change(project.main, { from, to: from + before.length, insert: after });
    }
    return true;
  }

  /** @param {Part} part */
  async #act({ action, edits, bot, prove }) {
    if (!this.#catchUp(edits)) return;
    if (action === "play") {
      await this.#bench.startFight({ bot, paused: false });
      this.#bench.pane.picture.focus();
    } else if (action === "replay" && this.#jobs.replay) {
      await this.#bench.watch(this.#jobs.replay);
    } else if (action !== "edit") {
      await this.#jobs.run("check", { prove });
    }
  }
}
