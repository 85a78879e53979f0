// Drives the playground as a user does, for the tests of it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pack } from "../../web/playground/work/link.mjs";
import { BUILD, fromWeb, openPage, serve } from "./harness.mjs";

export const SITE = join(BUILD, "playground");

/** Not at the server's root, since it must work anywhere. */
export const address = `${await serve({ "/some/where/": SITE })}some/where/`;

/** A fight that is quick to draw and to check. */
export const IMP = `param ways: 1..12 = 3
input player: vec2 = vec2(240, 560)
bullet Spark { radius: 4 }

// Small, and easily <b>beaten</b>.
actor Imp {
  pos: vec2(240, 160)
  var hp: 0..9 saturating = 9
  on hit { hp -= 3 }

  act main {
    race {
      until hp == 0
      loop {
        for i in 0..<ways { fire Spark(angle: 360deg * i / ways, speed: 1) }
        wait 50
      }
    }
    finish won
  }
}

bot hero { loop { wait 20; send Imp.hit } }
`;

/** The fragment of a link to a script. */
export const linkTo = async (text, rest = {}) =>
  `#script=${await pack({ main: "imp.boss", files: { "imp.boss": text }, ...rest })}`;

export class Playground {
  constructor(page) {
    this.page = page;
    this.content = page.locator(".cm-editor:not([inert]) .cm-content");
    this.picture = page.getByRole("application");
    this.timeline = page.getByRole("slider", { name: "Timeline" });
  }

  /** Fights open paused, unless `options` ask for motion. `t` and they are as for openPage. */
  static async open(t, fragment = "", options = {}) {
    const page = await openPage(t, "about:blank", { reducedMotion: "reduce", ...options });
    return new Playground(page).visit(fragment);
  }

  /** Loads the page afresh. */
  async visit(fragment = "") {
    await this.page.goto("about:blank");
    await this.page.goto(address + fragment);
    return this.loaded();
  }

  async loaded() {
    await this.page.locator("#loading").waitFor({ state: "detached" });
    return this;
  }

  /** Goes to another fragment without loading the page again. */
  follow(fragment) {
    return this.page.evaluate((fragment) => (location.hash = fragment), fragment);
  }

  /** Opens a link to a script, with a comment put on its first line. */
  async load(text, rest) {
    const mark = `// ${Math.random()}`;
    await this.follow(await linkTo(`${mark}\n${text}`, rest));
    await this.see(".cm-content", mark);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" }).first();
  }

  press(name) {
    return this.button(name).click();
  }

  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Waits until there is such an element, with this text in it. */
  see(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  gone(selector) {
    return this.page.locator(selector).first().waitFor({ state: "hidden" });
  }

  atFrame(frame) {
    return this.see(".clock .frame", new RegExp(`^frame ${frame}$`));
  }

  /** Waits until the inspector shows this value. */
  inspect(name, value) {
    return this.page.locator(".inspector > div > div")
      .filter({ has: this.page.getByTitle(name, { exact: true }) })
      .getByTitle(value, { exact: true }).first().waitFor();
  }

  /** Adds text at the top of the file that is showing. */
  async prepend(text) {
    await this.content.focus();
    await this.keys("Control+Home");
    await this.page.keyboard.insertText(text);
  }

  /** Selects the first such text in the lines that are showing. */
  async select(text) {
    await this.content.focus();
    await this.keys("Control+Home");
    await this.page.evaluate((text) => globalThis.find(text, true), text);
  }

  async replace(old, text) {
    await this.select(old);
    await this.page.keyboard.insertText(text);
  }

  /** Gives the name and the bytes of what `action` downloads. */
  async downloadBy(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  /** `kind` is "Script", "Replay" or "C code". */
  async download(kind) {
    await this.press("Download");
    return this.downloadBy(() => this.press(new RegExp(`^${kind} `)));
  }

  /** The texts in the zip file that `kind` downloads, by their paths. */
  async unzipped(kind) {
    const { strFromU8, unzipSync } = fromWeb("fflate");
    const files = Object.entries(unzipSync((await this.download(kind)).bytes));
    return Object.fromEntries(files.map(([path, bytes]) => [path, strFromU8(bytes)]));
  }

  /** Sets options of Check and Dodge, given by their labels. */
  async setOptions(values) {
    await this.press("Options…");
    for (const [label, value] of Object.entries(values)) {
      await this.page.getByLabel(label).fill(value);
    }
    await this.keys("Escape");
  }

  async script() {
    return String((await this.download("Script")).bytes);
  }

  /** Chooses files, given as their contents by their names, with this button. */
  async choose(files, button = "Open…") {
    const opening = this.page.waitForEvent("filechooser");
    const [chooser] = await Promise.all([opening, this.press(button)]);
    await chooser.setFiles(Object.entries(files).map(([name, content]) => {
      return { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
    }));
  }
}
