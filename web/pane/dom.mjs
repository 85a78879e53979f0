// Makes elements. A string given here always becomes text and never markup, so a script's own words
// are safe to pass.

/** @typedef {Node | string | false | null | undefined} Child The last three are left out. */

/** A message can quote a script, which could make more parts than a call takes arguments. */
const LONGEST_MARKED = 2000;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = fill(document.createElement(tag), ...children);
  return Object.assign(element, properties);
}

/**
 * Replaces what an element holds.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
  return parent;
}

/**
 * Leaves equal text alone, which keeps a selection in it and keeps a screen reader quiet.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {string} [className]
 */
export function button(label, onclick, className = "") {
  return make("button", { type: "button", className, onclick }, label);
}

/**
 * Marks text that is between backticks as code, as bosskit's messages mean it.
 * @param {string} message
 */
export function withCode(message) {
  if (message.length > LONGEST_MARKED) return [message];
  return message.split(/`([^`]*)`/).map((part, i) => (i % 2 ? make("code", {}, part) : part));
}

/** @param {{file: string, line: number}} place */
export function nameOfPlace({ file, line }) {
  return `${file.split("/").at(-1)}:${line}`;
}
