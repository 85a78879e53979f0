// The words of memory that main.mjs shares with thread.mjs, which is too busy to get messages.

/** Is 1 once a piece of stdin has been posted, until it is taken. */
export const INPUT = 0;

/** What Ctrl-C would do: one of the values below. */
export const INTERRUPT = 1;
export const [KILLS, IS_CAUGHT, HAS_COME] = [0, 1, 2];

export const FLAG_COUNT = 2;

/**
 * What the thread asks of main.mjs.
 * @typedef {{wantsInput: true} | {temporary: string} | {file: number, bytes: Uint8Array}} Request
 */
