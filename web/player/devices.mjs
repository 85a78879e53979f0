// Gathers what the keyboard and a gamepad do while an element has the focus.

/** Tab, Escape and the function keys are left to the page. */
const OUR_KEYS =
  /^(Key|Digit|Arrow|Shift|Bracket|(Space|Enter|Minus|Equal|Backslash|Comma|Period|Home|End)$)/;

/** The number in deck/keys.h of each of a standard gamepad's buttons. The triggers are axes. */
const BUTTONS = [0, 1, 2, 3, 9, 10, undefined, undefined, 4, 6, 7, 8, 11, 12, 13, 14];
const TRIGGERS = [6, 7];

/** @typedef {{down: boolean, code?: string, shifted?: boolean, repeated?: boolean,
 *     button?: number}} Press */

export class Devices {
  /** @type {Press[]} */
  #presses = [];
  /** @type {Set<string>} */
  #keys = new Set();
  /** @type {boolean[]} */
  #buttons = [];
  #element;

  /**
   * @param {HTMLElement} element
   * @param {() => void} wake called when there is something to take
   * @param {AbortSignal} signal ends the listening
   */
  constructor(element, wake, signal) {
    this.#element = element;
    /** @type {(press: Press) => void} */
    const add = (press) => {
      this.#presses.push(press);
      wake();
    };
    /** @type {(code: string) => void} */
    const release = (code) => void (this.#keys.delete(code) && add({ code, down: false }));

    element.addEventListener("keydown", (event) => {
      const { code, shiftKey: shifted, repeat: repeated } = event;
      if (event.target !== element || !OUR_KEYS.test(code)) return;
      if (event.ctrlKey || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.#keys.add(code);
      add({ code, down: true, shifted, repeated });
    }, { signal });
    element.addEventListener("keyup", ({ code }) => release(code), { signal });
    element.addEventListener("blur", () => this.#keys.forEach(release), { signal });
    element.addEventListener("focus", wake, { signal });
    addEventListener("gamepadconnected", wake, { signal });
  }

  /** A gamepad sends no events, so while there is one it must be asked on every frame. */
  get gamepad() {
    if (document.activeElement !== this.#element) return undefined;
    return navigator.getGamepads?.().find((pad) => pad?.mapping === "standard") ?? undefined;
  }

  /** The presses since the last call, and how the sticks and triggers stand. */
  take() {
    const pad = this.gamepad;
    for (const [index, button] of BUTTONS.entries()) {
      const down = pad?.buttons[index]?.pressed ?? false;
      if (button === undefined || down === !!this.#buttons[index]) continue;
      this.#presses.push({ button, down });
      this.#buttons[index] = down;
    }
    const axes = pad ? [...pad.axes.slice(0, 4), ...TRIGGERS.map((i) => pad.buttons[i].value)] : [];
    return { presses: this.#presses.splice(0), axes };
  }
}
