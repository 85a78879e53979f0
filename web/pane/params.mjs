// A slider, a list or a box for each of the script's params, and a box for the seed.
import { button, fill, make, setText, withCode } from "./dom.mjs";

/** @import { Player } from "../player/player.mjs" */
/** @import { Outcome, Param } from "../player/types.mjs" */

/**
 * @param {Param} first the param as it is when the row is made
 * @param {(value: string) => void} set
 */
function makeRow({ name, slider, choices }, set) {
  const box = choices
    ? make("select", {}, ...choices.map((choice) => new Option(choice)))
    : make("input", { type: "text", spellcheck: false });
  box.ariaLabel = name;
  box.onchange = () => set(box.value);
  const range = slider && make("input", { type: "range", ariaLabel: name });
  let unit = "";
  if (range) range.oninput = () => set((box.value = `${range.value}${unit}`));

  /** @param {Param} param */
  function show({ value, slider }) {
    if (document.activeElement !== box) box.value = value;
    // A slider's span follows its value, and must not move under the hand that holds it.
    if (!range || !slider || document.activeElement === range) return;
    unit = slider.unit;
    Object.assign(range, { min: slider.low, max: slider.high, step: slider.step });
    range.valueAsNumber = slider.at;
  }
  const label = make("span", { title: name }, name);
  return { element: make("div", { className: "param" }, label, range, box), show };
}

/** @param {Player} player */
export function makeParams(player) {
  const problem = make("p", { className: "problem", role: "alert" });
  const list = make("div");
  /** @type {(outcome: Promise<Outcome>) => Promise<void>} */
  const report = async (outcome) => setText(problem, (await outcome).problem);

  const seed = make("input", { type: "number", min: "0", max: `${2 ** 32 - 1}`, required: true });
  seed.onchange = () => seed.reportValidity() && report(player.setSeed(seed.valueAsNumber));
  player.addEventListener("state", () => {
    if (document.activeElement !== seed) seed.valueAsNumber = player.state.seed;
  });

  /** @type {ReturnType<typeof makeRow>[]} */
  let rows = [];
  let shownLayout = "";
  function show() {
    const { params } = player.script;
    const layout = JSON.stringify(params.map((each) => [each.name, !each.slider, each.choices]));
    if (layout !== shownLayout) {
      shownLayout = layout;
      setText(problem, "");
      rows = params.map((param) => makeRow(param, (to) => report(player.set(param.name, to))));
      fill(list, ...rows.map(({ element }) => element));
      const advice = withCode("A line such as `param speed = 2.0` gets a slider here.");
      if (rows.length === 0) fill(list, make("p", { className: "hint" }, ...advice));
    }
    rows.forEach((row, i) => row.show(params[i]));
  }
  player.addEventListener("script", show);
  list.addEventListener("focusout", () => setTimeout(show));
  show();

  // A param that has been set no longer follows its line of the script, which must not be a secret.
  const changed = make("span", { className: "hint" });
  const reset = button("Reset", () => {
    seed.focus(); // this button is about to be hidden
    report(player.resetParams());
  });
  const resetRow = make("div", { className: "changed", hidden: true }, changed, reset);
  player.addEventListener("state", () => {
    const names = player.state.sets.map((set) => set.split("=")[0]);
    resetRow.hidden = names.length === 0;
    setText(changed, `Set here, in place of the script's value: ${names.join(", ")}`);
  });

  const seedRow = make("label", { className: "param" }, make("span", {}, "seed"), seed);
  return make("div", { className: "params" }, problem, list, seedRow, resetRow);
}
