// Modal dialogs. Escape closes one, and the focus then goes back to where it was.
import { button, make } from "../pane/dom.mjs";

/** @import { Child } from "../pane/dom.mjs" */

/**
 * @param {string} title
 * @param {string} className
 * @param {Child[]} children
 */
export function showDialog(title, className, ...children) {
  const dialog = make("dialog", { className, ariaLabel: title });
  const close = button("Close", () => dialog.close(), "quiet");
  dialog.append(
    make("header", {}, make("h2", {}, title), close),
    make("div", { className: "body" }, ...children),
  );
  dialog.onclose = () => dialog.remove();
  // A press on the backdrop has the dialog itself as its target.
  dialog.onpointerdown = ({ target }) => target === dialog && dialog.close();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks for a line of text.
 * @param {string} title also the label of its button
 * @param {string} label
 * @param {string} value to start with
 * @param {(answer: string) => string} take gives what is wrong with the answer, or ""
 */
export function ask(title, label, value, take) {
  const box = make("input", { type: "text", value, required: true, spellcheck: false });
  const problem = make("p", { className: "problem", role: "alert" });
  const submit = make("button", { className: "primary" }, title);
  const form = make("form", {}, make("label", {}, label, box), submit);
  const dialog = showDialog(title, "small", form, problem);
  form.onsubmit = (event) => {
    event.preventDefault();
    problem.textContent = take(box.value.trim());
    if (!problem.textContent) dialog.close();
  };
  box.focus();
  box.select();
  return dialog;
}

/**
 * Asks before something that cannot be undone.
 * @param {string} name of what would go
 * @param {() => void} remove
 */
export function confirmDeletion(name, remove) {
  const confirm = button("Delete", () => {
    dialog.close();
    remove();
  }, "primary");
  const warning = make("p", {}, `Delete ${name}? This cannot be undone.`);
  const dialog = showDialog("Delete", "small", warning, confirm);
}
