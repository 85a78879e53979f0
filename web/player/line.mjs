// The line to a worker, which is cut if the worker fails or stops answering.

/** @import { Message, Order, Reply } from "./protocol.mjs" */

/** Time is counted in beats of a timer, so that a machine's sleep is not held against a script. */
const BEAT_SECONDS = 0.25;

export class Line {
  #worker;
  /** @type {{resolve: (message: Message) => void, reject: (error: Error) => void} | undefined} */
  #waiting;
  #loading;
  /** @type {Error | undefined} */
  #failure;

  /** @param {URL} script */
  constructor(script) {
    this.#worker = new Worker(script, { type: "module" });
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.cut(event.message || `cannot load ${script}`);
    };
    this.#worker.onmessage = (/** @type {MessageEvent<Message>} */ { data }) => {
      if (data.failure === undefined) this.#waiting?.resolve(data);
      else this.cut(data.failure);
    };
    this.#loading = this.#nextMessage();
  }

  /**
   * Only one order may be under way. This rejects once the line is cut.
   * @param {Order} order
   * @param {() => number} patience the seconds that it may take, once the worker has loaded
   * @returns {Promise<Reply>}
   */
  async send(order, patience) {
    await this.#loading;
    if (this.#failure) throw this.#failure;
    let seconds = 0;
    const watch = setInterval(() => {
      seconds += BEAT_SECONDS;
      if (seconds >= patience()) this.cut(`it was still busy after ${seconds} seconds`);
    }, BEAT_SECONDS * 1000);
    try {
      this.#worker.postMessage(order);
      return /** @type {Reply} */ ((await this.#nextMessage()).reply);
    } finally {
      clearInterval(watch);
    }
  }

  /** Ends the worker, whatever it is doing. @param {string} why */
  cut(why) {
    this.#worker.terminate();
    this.#waiting?.reject((this.#failure ??= new Error(why)));
  }

  /** @returns {Promise<Message>} */
  #nextMessage() {
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }
}
