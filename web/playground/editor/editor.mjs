// A tab for each of a project's files, and a CodeMirror view for each that has been shown.
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { make } from "../../pane/dom.mjs";
import { Tabs } from "../../pane/tabs.mjs";
import { folderOf, isBulletML } from "../work/project.mjs";
import { bossLanguage } from "./colours.mjs";
import { lineOf, setFindings } from "./marks.mjs";
import { basics } from "./setup.mjs";

/** @import { Place } from "../../player/types.mjs" */
/** @import { Finding } from "../../tools/client.mjs" */
/** @import { Project } from "../work/project.mjs" */
/** @import { LanguageClient } from "./language-client.mjs" */

export class Editor {
  tabs = new Tabs("Files", (path) => this.#show(path));
  element = make("div", { className: "views", role: "tabpanel", ariaLabel: "Editor" });
  /** The path of the file that is showing. */
  current = "";
  /** @type {Map<string, {text: string, readOnly: boolean, view?: EditorView}>} */
  #files = new Map();
  /** @type {Finding[]} */
  #findings = [];
  /** @type {LanguageClient | undefined} */
  #client;
  #clientSlot = new Compartment();
  #mainFolder = "";
  #onEdit;

  /** @param {(path: string, text: string) => void} onEdit */
  constructor(onEdit) {
    this.#onEdit = onEdit;
  }

  /** @param {Project} project */
  open({ main, files }) {
    for (const path of [...this.#files.keys()]) this.remove(path);
    this.#findings = [];
    this.#client = undefined;
    this.#mainFolder = folderOf(main);
    for (const path of new Set([main, ...Object.keys(files)])) this.add(path, files[path]);
    this.tabs.choose(main);
  }

  /** @param {LanguageClient} client */
  connect(client) {
    this.#client = client;
    for (const [path, { view }] of this.#files) {
      view?.dispatch({ effects: this.#clientSlot.reconfigure(this.#serverFor(path)) });
    }
  }

  /**
   * @param {string} path
   * @param {string} text
   */
  add(path, text, { readOnly = false } = {}) {
    this.remove(path);
    this.#files.set(path, { text, readOnly });
    const label = path.startsWith(this.#mainFolder) ? path.slice(this.#mainFolder.length) : path;
    this.tabs.add(path, readOnly ? `${path} (read only)` : label);
  }

  /** @param {string} path */
  remove(path) {
    this.#files.get(path)?.view?.destroy();
    this.#files.delete(path);
    this.tabs.remove(path);
  }

  /** @param {string} path */
  has(path) {
    return this.#files.has(path);
  }

  focus() {
    this.#files.get(this.current)?.view?.focus();
  }

  /**
   * Makes an edit that the user can undo, and shows it.
   * @param {string} path
   * @param {{from: number, to: number, insert: string}} changes
   */
  change(path, changes) {
    this.tabs.choose(path);
    this.#files.get(path)?.view?.dispatch({
      changes,
      selection: { anchor: changes.from },
      effects: EditorView.scrollIntoView(changes.from, { y: "start", yMargin: 80 }),
    });
  }

  /** @param {Place} place in a file that it has */
  reveal({ file, line, column }) {
    this.tabs.choose(file);
    const view = this.#files.get(file)?.view;
    if (!view) return;
    const { from, text } = lineOf(view.state.doc, line);
    const anchor = from + [...text].slice(0, Math.max(column - 1, 0)).join("").length;
    view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
  }

  /** @param {Finding[]} findings in place of those that were marked */
  mark(findings) {
    if (findings.length + this.#findings.length === 0) return;
    this.#findings = findings;
    for (const path of this.#files.keys()) this.#markFile(path);
  }

  /**
   * @param {string} path
   * @param {number} errors
   */
  showErrorCount(path, errors) {
    const tab = this.tabs.get(path);
    if (errors > 0) tab?.setAttribute("data-errors", String(errors));
    else tab?.removeAttribute("data-errors");
  }

  /** @param {string} path */
  #markFile(path) {
    const own = this.#findings.filter(({ file }) => file === path);
    this.#files.get(path)?.view?.dispatch({ effects: setFindings.of(own) });
  }

  /** @param {string} path */
  #serverFor(path) {
    const served = !isBulletML(path) && !this.#files.get(path)?.readOnly;
    return (served && this.#client?.extensionFor(path)) || [];
  }

  /** @param {string} path */
  #show(path) {
    const file = this.#files.get(path);
    if (!file) return;
    this.current = path;
    file.view ??= new EditorView({
      parent: this.element,
      doc: file.text,
      extensions: [
        basics,
        isBulletML(path) ? [] : bossLanguage,
        this.#clientSlot.of(this.#serverFor(path)),
        EditorState.readOnly.of(file.readOnly),
        EditorView.contentAttributes.of({ "aria-label": path, "aria-describedby": "editor-hint" }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) this.#onEdit(path, state.doc.toString());
        }),
      ],
    });
    this.#markFile(path);
    // The style sheet hides an inert view. It keeps its size, and so its place in the text.
    for (const { view } of this.#files.values()) {
      if (view) view.dom.inert = view !== file.view;
    }
  }
}
