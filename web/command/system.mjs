// The system calls of files.c and process.c, on Node's own.
import fs from "node:fs";
import { isatty } from "node:tty";

/**
 * What only the thread that the command runs on can give.
 * @typedef {object} Surroundings
 * @property {(into: Uint8Array) => number} [readInput] waits for some of stdin; 0 at its end
 * @property {() => boolean} [inputIsWaiting]
 * @property {(file: number, bytes: Uint8Array) => void} [writeToConsole] Windows's console
 *     takes UTF-8 only through a stream of the main thread
 * @property {(catches: boolean) => void} [catchInterrupt]
 * @property {() => boolean} [isInterrupted]
 * @property {(path: string) => void} [noteTemporary] a file to remove if the command is killed
 * @property {(path: string) => void} [noteFile] see exports.h
 */

/** @typedef {Record<string, (...numbers: number[]) => number | boolean | void>} Calls */

/** The numbers are WASI's, which emscripten uses. Any other failure is EIO. */
const ERRNOS = new Map(Object.entries({
  EACCES: 2, EBADF: 8, EBUSY: 10, EDQUOT: 19, EEXIST: 20, EFBIG: 22, EINVAL: 28, EIO: 29,
  EISDIR: 31, ELOOP: 32, EMFILE: 33, ENAMETOOLONG: 37, ENFILE: 41, ENODEV: 43, ENOENT: 44,
  ENOMEM: 48, ENOSPC: 51, ENOTDIR: 54, ENOTEMPTY: 55, ENXIO: 60, EPERM: 63, EPIPE: 64, EROFS: 69,
  ETXTBSY: 74, EXDEV: 75,
}));

const ON_WINDOWS = process.platform === "win32";

/** @type {(error: unknown) => string | undefined} */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

/** @type {(code: string) => Error} */
const failure = (code) => Object.assign(new Error(code), { code });

/** @type {(path: string) => string} */
const withSlashes = (path) => (ON_WINDOWS ? path.replaceAll("\\", "/") : path);

/**
 * Node.js may have left a pipe or a terminal in the mode in which it refuses to wait.
 * @param {() => number} transfer
 */
function patiently(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/**
 * Makes each call give a number, and a failure a negated errno.
 * @param {Calls} calls
 * @returns {Calls}
 */
function asInC(calls) {
  return Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, (...numbers) => {
    try {
      return Number(call(...numbers) ?? 0);
    } catch (error) {
      const code = codeOf(error);
      if (!code) throw error;
      return -Number(ERRNOS.get(code) ?? ERRNOS.get("EIO"));
    }
  }]));
}

/**
 * @param {() => ArrayBufferLike} memory the module's, which is replaced as it grows
 * @param {Surroundings} around
 * @returns {Calls}
 */
export function systemCalls(memory, around) {
  /** @type {(address: number, length?: number) => Buffer} */
  const bytes = (address, length) => Buffer.from(memory(), address >>> 0, length);

  /** @param {number} address */
  function text(address) {
    let length = 0;
    for (const rest = new Uint8Array(memory(), address >>> 0); rest[length];) length++;
    return bytes(address, length).toString();
  }

  /** @type {(value: string, address: number, room: number) => number} */
  function giveText(value, address, room) {
    if (Buffer.byteLength(value) >= room) throw failure("ENAMETOOLONG");
    return bytes(address, room).write(`${value}\0`) - 1;
  }

  /** @type {(found: fs.BigIntStats, address: number) => void} Windows needs all 64 bits. */
  const giveFacts = ({ dev, ino, mode, size }, address) =>
    new BigUint64Array(memory(), address >>> 0).set([dev, ino, mode, size]);

  /** @type {(string[] | undefined)[]} */
  const listings = [];

  return asInC({
    open(path, how, mode) {
      const file = fs.openSync(text(path), text(how), mode);
      if (text(how) === "wx") around.noteTemporary?.(text(path));
      return file;
    },
    read: (file, into, length) => file === 0
      ? around.readInput?.(bytes(into, length))
      : patiently(() => fs.readSync(file, bytes(into, length))),
    write(file, from, length) {
      const all = bytes(from, length);
      if (ON_WINDOWS && around.writeToConsole && isatty(file))
        return around.writeToConsole(file, all);
      for (let done = 0; done < length;) done += patiently(() => fs.writeSync(file, all, done));
    },
    close: (file) => fs.closeSync(file),
    fsync: (file) => fs.fsyncSync(file),
    fchmod: (file, mode) => fs.fchmodSync(file, mode),
    isatty,
    stat: (path, found) => giveFacts(fs.statSync(text(path), { bigint: true }), found),
    lstat: (path, found) => giveFacts(fs.lstatSync(text(path), { bigint: true }), found),
    fstat: (file, found) => giveFacts(fs.fstatSync(file, { bigint: true }), found),
    access: (path, mode) => fs.accessSync(text(path), mode),
    mkdir: (path, mode) => void fs.mkdirSync(text(path), mode),
    rename: (from, to) => fs.renameSync(text(from), text(to)),
    unlink: (path) => fs.unlinkSync(text(path)),
    readlink: (path, into, room) => giveText(withSlashes(fs.readlinkSync(text(path))), into, room),
    realpath: (path, into, room) =>
      giveText(withSlashes(fs.realpathSync.native(text(path))), into, room),
    opendir: (path) => listings.push(fs.readdirSync(text(path))) - 1,
    readdir: (listing, into, room) => giveText(listings[listing]?.pop() ?? "", into, room),
    closedir(listing) {
      listings[listing] = undefined;
      while (listings.length && !listings.at(-1)) listings.pop();
    },

    isWindows: () => ON_WINDOWS,
    getpid: () => process.pid,
    getenv(name, into, room) {
      const value = process.env[text(name)];
      if (value === undefined) throw failure("ENOENT");
      return giveText(value, into, room);
    },
    catchInterrupt: (catches) => around.catchInterrupt?.(catches !== 0),
    isInterrupted: () => around.isInterrupted?.(),
    inputIsWaiting: () => around.inputIsWaiting?.(),
    noteFile: (path) => around.noteFile?.(text(path)),
  });
}
