// The Check, Dodge and Test buttons, with the progress and the result of the last one pressed.
import { button, fill, make, nameOfPlace, setText, withCode } from "../pane/dom.mjs";
import { JobOptions } from "./job-options.mjs";
import { messageOf } from "./notices.mjs";

/** @import { CheckOptions, Checked, Dodged, Finding, Tested } from "../tools/client.mjs" */
/** @import { Workbench } from "./workbench.mjs" */

/** @typedef {"check" | "dodge" | "test"} Tool */

/** @type {[Tool, string, string][]} Each with its label and its purpose. */
const TOOLS = [
  ["check", "Check", "Find a softlock, or prove that there is none"],
  ["dodge", "Dodge", "Find a way through the bullets, or prove that there is none"],
  ["test", "Test", "Run the script's test blocks"],
];

/** The tone and the meaning of each verdict. */
const VERDICTS = {
  "proved": ["good", "No softlock or fault, given what it assumes below."],
  "none-found": ["doubt", "Nothing was found, but that is not a proof."],
  "suspected": ["doubt", "Nothing that was tried got out of here."],
  "fault": ["bad", "The replay leads to it."],
  "dodgeable": ["good", "The replay shows a way through the frames tried."],
  "not-found": ["doubt", "No way was found, but there may be one."],
  "impossible": ["bad", "However the player moves, it is hit."],
  "passed": ["good", "Every test passed."],
  "failed": ["bad", "A test failed."],
  "no-tests": ["doubt", "The script has no test blocks."],
  "error": ["bad", "It could not run."],
};

const MOST_FINDINGS = 20;

export class Jobs {
  element;
  /** The replay that the last result came with, if the script is still the same. */
  replay = "";
  #bench;
  #options = new JobOptions();
  /** @type {AbortController | undefined} */
  #running;
  /** @type {Tool} */
  #lastTool = "check";
  /** Until a job has read the params, a change to them does not outdate it. */
  #hasSettings = false;
  #status = make("span", { className: "status hint", role: "status" });
  #progress = make("progress", { hidden: true, ariaLabel: "Working" });
  #stop = button("Stop", () => this.#end("Stopped."));
  #hide = button("Hide", () => this.clear(), "quiet");
  #result = make("div", { className: "result", role: "region", ariaLabel: "Result", tabIndex: 0 });
  #buttons = new Map(TOOLS.map(([tool, label, title]) => {
    return [tool, Object.assign(button(label, () => this.run(tool)), { title })];
  }));

  /** @param {Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
    const options = button("Options…", () => this.#options.show(bench.pane.player.script.bots),
      "quiet");
    const bar = make("div", { className: "bar" }, ...this.#buttons.values(), options,
      this.#progress, this.#status, this.#stop, this.#hide);
    this.element = make("div", { className: "jobs" }, bar, this.#result);
    bench.addEventListener("open", () => this.clear());
    bench.addEventListener("open", () => this.#options.reset());
    bench.addEventListener("edit", () => this.#outdate("the script"));
    bench.addEventListener("param", () => this.#hasSettings && this.#outdate("a param"));
    this.clear();
  }

  clear() {
    this.#end("");
    this.replay = "";
    this.#bench.editor.mark([]);
    this.#showResult();
  }

  /**
   * @param {Tool} tool
   * @param {CheckOptions} [given] in place of the user's options
   */
  async run(tool, given) {
    this.clear();
    const { signal } = (this.#running = new AbortController());
    const bench = this.#bench;
    this.#lastTool = tool;
    this.#hasSettings = false;
    this.#showBusy(true);
    setText(this.#status, "Starting…");
    try {
      const [files, settings] = await Promise.all([bench.filesForTools(), bench.settings()]);
      signal.throwIfAborted();
      this.#hasSettings = true;
      const onProgress = (/** @type {string} */ text) => setText(this.#status, text);
      const options = { ...settings, ...(given ?? this.#options.read(tool)), signal, onProgress };
      const outcome = await bench.tools[tool](files, bench.project.main, options);
      this.#end("");
      this.#report(outcome);
    } catch (error) {
      if (!signal.aborted) this.#end(messageOf(error));
    }
  }

  /** @param {string} status */
  #end(status) {
    this.#running?.abort();
    this.#running = undefined;
    if (document.activeElement === this.#stop) this.#buttons.get(this.#lastTool)?.focus();
    this.#showBusy(false);
    setText(this.#status, status);
  }

  /** @param {string} what has changed */
  #outdate(what) {
    if (this.#running) this.#end(`Stopped, because ${what} changed.`);
    this.replay = "";
    this.#bench.editor.mark([]);
    if (this.#result.hidden) return;
    this.#result.classList.add("outdated");
    setText(this.#status, `Out of date: ${what} has changed.`);
  }

  /** @param {boolean} busy */
  #showBusy(busy) {
    this.#progress.hidden = this.#stop.hidden = !busy;
    // Otherwise a screen reader would read out every step of the progress.
    this.#status.ariaBusy = String(busy);
  }

  /** @param {Node[]} parts none to hide it */
  #showResult(...parts) {
    if (document.activeElement === this.#hide) this.#buttons.get(this.#lastTool)?.focus();
    fill(this.#result, ...parts).classList.remove("outdated");
    this.#result.hidden = this.#hide.hidden = parts.length === 0;
  }

  /** @param {string} replay */
  #watchButton(replay) {
    return button("Watch the replay", () => this.#bench.watch(replay));
  }

  /** @param {Finding} finding */
  #rowOf(finding) {
    return make(
      "li",
      { className: finding.severity },
      button(nameOfPlace(finding), () => this.#bench.goTo(finding), "link"),
      make("span", {}, ...withCode(finding.message)),
      finding.replay && this.#watchButton(finding.replay),
    );
  }

  /** @param {(Checked | Dodged | Tested) & {replay?: string}} outcome */
  #report({ verdict, report, findings, replay }) {
    const [tone, meaning] = VERDICTS[verdict];
    fill(this.#status, make("strong", { className: `verdict ${tone}` }, verdict), " ", meaning);
    const listed = findings.filter(({ severity }) => severity !== "note").slice(0, MOST_FINDINGS);
    const rows = listed.map((finding) => this.#rowOf(finding));
    if (replay) rows.push(make("li", {}, this.#watchButton(replay)));
    this.#showResult(make("ul", {}, ...rows), make("pre", {}, report));

    this.#bench.editor.mark(listed);
    const [worst] = listed;
    if (worst && tone !== "good") this.#bench.reveal(worst);
    this.replay = worst?.replay ?? replay ?? "";
    if (worst?.replay) this.#bench.watch(worst.replay, worst.frame);
    else if (replay) this.#bench.watch(replay);
  }
}
