// The thread that the command runs on.
import { parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { HAS_COME, INPUT, INTERRUPT, IS_CAUGHT, KILLS } from "./flags.mjs";
import { loadCommand } from "./module.mjs";

/** @type {{flags: Int32Array, words: string[]}} */
const { flags, words } = workerData;
const port = /** @type {import("node:worker_threads").MessagePort} */ (parentPort);

/** @type {(request: import("./flags.mjs").Request) => void} */
const ask = (request) => port.postMessage(request);

/** @type {Uint8Array | null} What is left of the last piece of stdin; null at its end. */
let input = new Uint8Array();
let hasAsked = false;

function inputIsWaiting() {
  if (!input || input.length) return true;
  if (!hasAsked) ask({ wantsInput: true });
  hasAsked = !Atomics.exchange(flags, INPUT, 0);
  if (!hasAsked) input = receiveMessageOnPort(port)?.message;
  return !hasAsked;
}

/** @param {Uint8Array} into */
function readInput(into) {
  while (!inputIsWaiting()) Atomics.wait(flags, INPUT, 0);
  if (!input) return 0;
  const piece = input.subarray(0, into.length);
  into.set(piece);
  input = input.subarray(piece.length);
  return piece.length;
}

const command = await loadCommand({
  readInput,
  inputIsWaiting,
  writeToConsole: (file, bytes) => ask({ file, bytes: Uint8Array.from(bytes) }),
  catchInterrupt: (catches) => void Atomics.store(flags, INTERRUPT, catches ? IS_CAUGHT : KILLS),
  isInterrupted: () => Atomics.load(flags, INTERRUPT) === HAS_COME,
  noteTemporary: (temporary) => ask({ temporary }),
});
process.exitCode = command.main(words);
