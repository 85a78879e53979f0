// A row of tabs that is one stop for the Tab key. The arrows, Home and End move along it.
import { make } from "./dom.mjs";

export class Tabs {
  element;
  /** @type {Map<string, HTMLButtonElement>} */
  #tabs = new Map();
  #onChoose;

  /**
   * @param {string} label
   * @param {(key: string) => void} onChoose
   */
  constructor(label, onChoose) {
    this.#onChoose = onChoose;
    this.element = make("div", {
      className: "tabs",
      role: "tablist",
      ariaLabel: label,
      onkeydown: (event) => this.#move(event),
    });
  }

  /**
   * @param {string} key
   * @param {string} [label]
   */
  add(key, label = key) {
    const onclick = () => this.choose(key);
    const tab = make("button", { role: "tab", ariaSelected: "false", tabIndex: -1, onclick });
    tab.append(label);
    this.#tabs.set(key, tab);
    this.element.append(tab);
    return tab;
  }

  /** @param {string} key */
  get(key) {
    return this.#tabs.get(key);
  }

  /** @param {string} key */
  remove(key) {
    this.#tabs.get(key)?.remove();
    this.#tabs.delete(key);
  }

  clear() {
    this.#tabs.clear();
    this.element.replaceChildren();
  }

  /** @param {string} key */
  choose(key) {
    for (const [other, tab] of this.#tabs) {
      tab.ariaSelected = String(other === key);
      tab.tabIndex = other === key ? 0 : -1;
    }
    this.#tabs.get(key)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.#onChoose(key);
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const tabs = [...this.#tabs.values()];
    const at = tabs.findIndex((tab) => tab === event.target);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const tab = tabs.at(to % tabs.length);
    tab?.click();
    tab?.focus();
  }
}
