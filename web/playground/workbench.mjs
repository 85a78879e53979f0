// The project that is open: keeps its editor, its fight and its stored copy in step. It fires
// "open" for another project, "edit" when the user changes the text, "param" when they change a
// param or the seed, and "save" after storing it.
import { Pane } from "../pane/pane.mjs";
import { Tools } from "../tools/client.mjs";
import { Editor } from "./editor/editor.mjs";
import { LanguageClient } from "./editor/language-client.mjs";
import { attempt, messageOf, notify, withdraw } from "./notices.mjs";
import { artOf, fetchArt, fetchFile, urlOf } from "./site.mjs";
import { isBulletML } from "./work/project.mjs";
import { Shelf, newId } from "./work/shelf.mjs";

/** @import { Opening, Place, State } from "../player/types.mjs" */
/** @import { Project } from "./work/project.mjs" */

/** How long before a finding its replay starts to play by itself. */
const LEAD_IN_SECONDS = 2;
/** Seconds for which a script may be busy. A slow tablet needs many to open a large example. */
const PATIENCE = 60;
const SETTINGS = /** @type {const} */ (["bot", "seed", "sets"]);

export class Workbench extends EventTarget {
  /** @type {Project} */
  project = { main: "", files: {} };
  /** Its name on the shelf. An example or a link has none until it is edited. */
  id = "";
  shelf = new Shelf();
  tools = new Tools(urlOf("tools/"));
  editor = new Editor((path, text) => this.#edit(path, text));
  pane;
  /** @type {[string, string][]} */
  #art = [];
  /** @type {[string, Uint8Array][] | undefined} */
  #models;
  /** @type {LanguageClient | undefined} */
  #client;
  /** While a fight is opening, the player's state is still that of the one before. */
  #opening = 0;
  /** @type {State | undefined} */
  #lastState;

  /** @param {HTMLElement} paneElement */
  constructor(paneElement) {
    super();
    const onPlace = (/** @type {Place} */ place) => this.goTo(place);
    this.pane = new Pane(paneElement, { assets: urlOf("tools/"), onPlace, patience: PATIENCE });
    this.pane.player.addEventListener("state", () => this.#keepSettings());
  }

  /**
   * @param {Project} project
   * @param {string} id
   * @param {[string, string][]} art from artOf
   */
  open(project, id, art) {
    Object.assign(this, { project, id });
    this.#art = art;
    this.#models = undefined;
    this.editor.open(project);
    this.#startLanguageServer();
    this.dispatchEvent(new Event("open"));
    return this.startFight();
  }

  /** Starts afresh, as is needed once the project has another main file. */
  reopen() {
    return this.open(this.project, this.id, this.#art);
  }

  /**
   * Opens a project as a new script of the user's own.
   * @param {Project} project
   */
  async adopt(project) {
    const art = await artOf(project);
    history.pushState(null, "");
    const opened = this.open(project, "", art);
    this.save();
    await opened;
  }

  /** @param {Partial<Opening>} [how] in place of the project's own settings */
  async startFight(how = {}) {
    const { project } = this;
    const art = Object.fromEntries(this.#art.map(([path, address]) => [path, urlOf(address)]));
    const { main, bot, seed, sets } = project;
    const files = { ...art, ...project.files };
    this.#opening++;
    const outcome = await this.pane.open({ files, main, bot, seed, sets, ...how });
    this.#opening--;
    this.#lastState = undefined;
    this.#keepSettings();
    return outcome;
  }

  /**
   * @param {string} replay
   * @param {number} [frame] that matters. Without it, all is played
   */
  async watch(replay, frame = 0) {
    const { player } = this.pane;
    const from = Math.max(frame - LEAD_IN_SECONDS * player.state.rate, 0);
    const how = { replay, bot: "", seed: undefined, sets: [] };
    // The player takes these in turn. Asking for all at once leaves none over for a later fight.
    await Promise.all([this.startFight(how), player.seek(from), player.play()]);
  }

  /** The seed and the params of the fight that is showing. */
  async settings() {
    const { player } = this.pane;
    // It answers in turn, so after this its state has a param that was set a moment ago.
    await player.inspect();
    const { seed, sets } = player.state.status === "empty" ? this.project : player.state;
    return { seed, sets };
  }

  save() {
    const before = this.id;
    this.id = this.shelf.save(before || newId(), this.project);
    if (this.id !== before) history.replaceState(null, "", `#saved=${this.id}`);
    if (before && this.id !== before) {
      notify("copy", "Another tab has changed this script, so yours is now a copy. Both are kept.");
    }
    this.dispatchEvent(new Event("save"));
  }

  /** The scripts, and the models, which a script can need in order to build. */
  async filesForTools() {
    const { project } = this;
    const wanted = this.#art.filter(([path]) => path.endsWith(".obj"));
    const models = this.#models ?? await fetchArt(wanted);
    if (project === this.project) this.#models = models;
    /** @type {[string, string | Uint8Array][]} */
    const files = [...models, ...Object.entries(project.files)];
    return new Map(files);
  }

  /**
   * @param {string} path
   * @param {string | null} text null deletes the file
   */
  async setFile(path, text) {
    if (text === null) this.editor.remove(path);
    else this.editor.add(path, text);
    this.#edit(path, text);
    this.editor.tabs.choose(text === null ? this.project.main : path);
    await this.#startLanguageServer();
  }

  /** @param {Place} place in the project or the standard library */
  reveal(place) {
    return attempt(async () => {
      const { file } = place;
      if (!this.editor.has(file) && /^std\/[\w/-]+\.boss$/.test(file)) {
        this.editor.add(file, await (await fetchFile(file)).text(), { readOnly: true });
      }
      if (this.editor.has(file)) this.editor.reveal(place);
    });
  }

  /** @param {Place} place to put the focus at */
  async goTo(place) {
    await this.reveal(place);
    this.editor.focus();
  }

  /**
   * @param {string} path
   * @param {string | null} text
   */
  #edit(path, text) {
    if (text === null) delete this.project.files[path];
    else this.project.files[path] = text;
    // The editor tells the server of edits to scripts alone.
    if (text !== null && isBulletML(path)) this.#client?.setFile(path, text);
    this.pane.player.edit({ [path]: text });
    this.save();
    this.dispatchEvent(new Event("edit"));
  }

  /** Keeps what the user changes during a fight, but not what a replay started it with. */
  #keepSettings() {
    const { state } = this.pane.player;
    if (this.#opening > 0 || state.status === "empty") return;
    const before = this.#lastState ?? state;
    this.#lastState = state;
    const changed = SETTINGS.filter((key) => String(state[key]) !== String(before[key]));
    for (const key of changed) Object.assign(this.project, { [key]: state[key] });
    if (changed.length > 0 && this.id) this.save();
    if (changed.some((key) => key !== "bot")) this.dispatchEvent(new Event("param"));
  }

  async #startLanguageServer() {
    const { project, editor } = this;
    const onFailure = (/** @type {unknown} */ error) => {
      notify("server", `Errors and completion are off: ${messageOf(error)}`, {
        "Try again": () => this.#startLanguageServer(),
      });
    };
    withdraw("server");
    this.#client?.close();
    const files = await this.filesForTools().catch(onFailure);
    if (!files || project !== this.project) return;
    this.#client?.close();
    this.#client = new LanguageClient(this.tools, files, {
      onErrors: (path, errors) => editor.showErrorCount(path, errors),
      onPlace: (place) => this.goTo(place),
      onFailure,
    });
    editor.connect(this.#client);
  }
}
