// Messages along the top of the page. Each stays until it is closed, or its cause is gone.
import { button, make, withCode } from "../pane/dom.mjs";

/** @type {Map<string, HTMLElement>} */
const shown = new Map();

/** @param {string} topic */
export function withdraw(topic) {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

/**
 * @param {string} topic A message replaces the last on its topic.
 * @param {string} message
 * @param {Record<string, () => unknown>} [actions] by their labels
 */
export function notify(topic, message, actions = { Close: () => withdraw(topic) }) {
  if (shown.get(topic)?.dataset.message === message) return;
  withdraw(topic);
  const notice = make(
    "div",
    { className: "notice", role: "alert" },
    make("p", {}, ...withCode(message.trim())),
    ...Object.entries(actions).map(([label, action]) => button(label, action)),
  );
  notice.dataset.message = message;
  shown.set(topic, notice);
  document.getElementById("notices")?.append(notice);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Does something that the user asked for, and tells them if it fails.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  withdraw("failure");
  try {
    await action();
  } catch (error) {
    notify("failure", messageOf(error));
  }
}
