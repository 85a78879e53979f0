// Loads the command's WebAssembly, and gives its functions JavaScript's types.
import { readFileSync } from "node:fs";
import { systemCalls } from "./system.mjs";

/**
 * What command.mjs makes.
 * @typedef {object} Emscripten
 * @property {Uint8Array} HEAPU8
 * @property {Uint32Array} HEAPU32
 * @property {(address: number) => string} UTF8ToString
 * @property {(size: number) => number} _malloc
 * @property {(address: number) => void} _free
 * @property {(stream: number) => number} _fflush
 * @property {(count: number, words: number) => number} _main
 * @property {(script: number) => void} _bk_note_script_files
 * @property {(path: number) => number} _bk_read_replay_text
 */

/** @param {import("./system.mjs").Surroundings} around */
export async function loadCommand(around) {
  const { default: create } = await import(new URL("command.mjs", import.meta.url).href);
  /** @type {Emscripten} */
  const c = await create({
    wasmBinary: readFileSync(new URL("command.wasm", import.meta.url)),
    system: systemCalls(() => c.HEAPU8.buffer, around),
  });

  /** @param {Uint8Array} bytes */
  function copyIn(bytes) {
    const address = c._malloc(bytes.length) >>> 0;
    if (!address) throw new Error("out of memory");
    c.HEAPU8.set(bytes, address);
    return address;
  }

  /** @type {(text: string) => number} */
  const copyText = (text) => copyIn(Buffer.from(`${text}\0`));

  return {
    /**
     * Call it only once.
     * @param {string[]} words the arguments
     * @returns {number} the exit status
     */
    main(words) {
      const addresses = Uint32Array.from([...["bosskit", ...words].map(copyText), 0]);
      try {
        return c._main(words.length + 1, copyIn(new Uint8Array(addresses.buffer)));
      } catch (error) {
        const exit = /** @type {{name?: string, status: number}} */ (error);
        if (exit.name === "ExitStatus") return exit.status;
        throw error;
      } finally {
        c._fflush(0);
      }
    },

    /** @param {string} script */
    noteScriptFiles(script) {
      const path = copyText(script);
      c._bk_note_script_files(path);
      c._free(path);
    },

    /** @type {(path: string) => string | undefined} It has complained if it gives nothing. */
    readReplay(path) {
      const text = c._bk_read_replay_text(copyText(path));
      return text ? c.UTF8ToString(text) : undefined;
    },
  };
}
