// The dialog of options for Check and Dodge. Each shows its name on the command line too, since
// that is how a report's advice and the manual speak of it.
import { make } from "../pane/dom.mjs";
import { showDialog } from "./dialogs.mjs";

/** @import { CheckOptions, DodgeOptions } from "../tools/client.mjs" */

/** @typedef {[name: string, label: string, box: HTMLInputElement | HTMLSelectElement]} Field */

/** @type {(usual: number, min: number, max: number, step?: string) => HTMLInputElement} */
const numberBox = (usual, min, max, step = "any") =>
  make("input", { type: "number", placeholder: `${usual}`, min: `${min}`, max: `${max}`, step });

/**
 * @param {Field[2]} box
 * @returns {string | number | boolean | undefined} undefined leaves it to the tool
 */
function valueOf(box) {
  if (box instanceof HTMLInputElement && box.type === "checkbox") return box.checked;
  if (box.value.trim() === "") return undefined;
  return box.type === "number" ? Number(box.value) : box.value.trim();
}

/** @param {Field} field */
function rowOf([name, label, box]) {
  return make("label", {}, make("span", {}, label), make("code", {}, `--${name}`), box);
}

export class JobOptions {
  #bot = make("select");
  /** @type {Record<"check" | "dodge", Field[]>} */
  #fields = {
    check: [
      ["seconds", "Seconds to search", numberBox(20, 0.001, 86400)],
      ["bot", "Who plays the host", this.#bot],
      ["prove", "Spend the time on a proof", make("input", { type: "checkbox" })],
    ],
    dodge: [
      ["frames", "Frames to last", numberBox(600, 1, 108000, "1")],
      ["speed", "The player's speed", numberBox(4, 0, 8192)],
      ["radius", "The player's radius", numberBox(2, 0, 8192)],
      ["input", "The player's input", make("input", { type: "text", placeholder: "player" })],
      ["runs", "Seeds to try", numberBox(1, 1, 10000, "1")],
      ["seconds", "Seconds for each seed", numberBox(20, 0.001, 86400)],
    ],
  };

  /** @param {string[]} bots the script's */
  show(bots) {
    const chosen = this.#bot.value;
    const choices = bots.map((name) => new Option(name, name, false, name === chosen));
    this.#bot.replaceChildren(new Option("Anyone", ""), ...choices);
    /** @type {(title: string, fields: Field[]) => HTMLElement} */
    const group = (title, fields) =>
      make("fieldset", {}, make("legend", {}, title), ...fields.map(rowOf));
    const form = make("form", { method: "dialog" }, group("Check", this.#fields.check),
      group("Dodge", this.#fields.dodge), make("button", { className: "primary" }, "Done"));
    showDialog("Options", "small options", form);
  }

  /**
   * Throws a sentence for the user if one of them is not valid.
   * @param {"check" | "dodge" | "test"} tool
   * @returns {CheckOptions & DodgeOptions}
   */
  read(tool) {
    const fields = tool === "test" ? [] : this.#fields[tool];
    return Object.fromEntries(fields.map(([name, label, box]) => {
      if (!box.validity.valid) throw new Error(`In Options, “${label}”: ${box.validationMessage}`);
      return [name, valueOf(box)];
    }));
  }

  reset() {
    for (const [, , box] of Object.values(this.#fields).flat()) {
      Object.assign(box, { value: "", checked: false });
    }
  }
}
