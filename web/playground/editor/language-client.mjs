// Joins the editor to bosskit's language server, which runs in a worker.
import {
  LSPClient, LSPPlugin, formatKeymap, hoverTooltips, serverCompletion, serverDiagnostics,
  signatureHelp,
} from "@codemirror/lsp-client";
import { Prec } from "@codemirror/state";
import { activateHover, keymap } from "@codemirror/view";
import purifier from "dompurify";
import { pathOf, uriOf } from "../../tools/client.mjs";
import { bossLanguage } from "./colours.mjs";

/** @import { EditorView } from "@codemirror/view" */
/** @import { Location, PublishDiagnosticsParams } from "vscode-languageserver-protocol" */
/** @import { Place } from "../../player/types.mjs" */
/** @import { Files, Tools } from "../../tools/client.mjs" */

/**
 * The longest that a timer can wait. A server that fails says so itself, and one that is closed
 * owes no answer: the library would throw for it, long after, where nothing can catch it.
 */
const PATIENCE_MS = 2 ** 31 - 1;
const ERROR = 1;

/**
 * A hover holds the script's own comments. It may style them, but neither link nor load anything.
 * @param {string} html
 */
const sanitizeHTML = (html) => purifier.sanitize(html, {
  ALLOWED_TAGS: ["p", "br", "pre", "code", "span", "em", "strong", "ul", "ol", "li"],
  ALLOWED_ATTR: ["class"],
});

/** @param {EditorView} view */
function hoverAtCursor(view) {
  activateHover(view, view.state.selection.main.head, 1, {
    until: ({ docChanged, selection }) => docChanged || Boolean(selection),
  });
  return true;
}

/**
 * @param {EditorView} view
 * @returns {Promise<Place | undefined>}
 */
async function findDefinition(view) {
  const plugin = LSPPlugin.get(view);
  if (!plugin) return undefined;
  plugin.client.sync();
  /** @type {Location | Location[] | null} */
  const answer = await plugin.client.request("textDocument/definition", {
    textDocument: { uri: plugin.uri },
    position: plugin.toPosition(view.state.selection.main.head),
  });
  const [found] = [answer].flat();
  const file = found && (pathOf(found.uri) ?? /\/(std\/.*)/.exec(found.uri)?.[1]);
  if (!file) return undefined;
  return { file, line: found.range.start.line + 1, column: found.range.start.character + 1 };
}

export class LanguageClient {
  #server;
  #client;
  #files;

  /**
   * @param {Tools} tools
   * @param {Files} files
   * @param {object} listeners
   * @param {(path: string, errors: number) => void} listeners.onErrors
   * @param {(place: Place) => void} listeners.onPlace
   * @param {(error: Error) => void} listeners.onFailure
   */
  constructor(tools, files, { onErrors, onPlace, onFailure }) {
    /** @param {EditorView} view */
    function goToDefinition(view) {
      findDefinition(view).then((place) => place && onPlace(place));
      return true;
    }
    /** @type {(client: LSPClient, params: PublishDiagnosticsParams) => boolean} */
    const countErrors = (_, { uri, diagnostics }) => {
      onErrors(pathOf(uri) ?? "", diagnostics.filter(({ severity }) => severity === ERROR).length);
      return false;
    };
    const keys = [
      ...formatKeymap,
      { key: "F12", run: goToDefinition },
      { key: "Mod-i", run: hoverAtCursor },
    ];
    this.#server = tools.languageServer(onFailure);
    this.#files = new Map(files);
    this.#server.setFiles(files);
    this.#client = new LSPClient({
      rootUri: uriOf(""),
      initializationOptions: { checkOnSave: false },
      timeout: PATIENCE_MS,
      sanitizeHTML,
      highlightLanguage: () => bossLanguage,
      notificationHandlers: { "textDocument/publishDiagnostics": countErrors },
      extensions: [
        serverCompletion(),
        serverDiagnostics(),
        hoverTooltips(),
        signatureHelp(),
        Prec.high(keymap.of(keys)),
      ],
    }).connect(this.#server);
  }

  /** @param {string} path */
  extensionFor(path) {
    return this.#client.plugin(uriOf(path), "boss");
  }

  /**
   * Changes a file that is not open as a document.
   * @param {string} path
   * @param {string} text
   */
  setFile(path, text) {
    this.#server.setFiles(this.#files.set(path, text));
  }

  close() {
    this.#client.disconnect();
    this.#server.close();
  }
}
