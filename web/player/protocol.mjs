// The messages between player.mjs and its worker. Each Order gets one Reply.

/** @import { Outcome, Row, Script, State } from "./types.mjs" */

/**
 * What requests.c is asked. `ask` names one of its functions, and the rest are its arguments.
 * @typedef {{ask: string} & Record<string, unknown>} Request
 */

/**
 * @typedef {object} Order
 * @property {Request} request
 * @property {Map<string, string | Uint8Array | null>} [files] to write first. null deletes one
 * @property {[number, number]} room the pixels that the picture must fit in
 */

/** @typedef {{event: string, cue: number}} Heard an event, with its first word */
/** @typedef {Heard & {path: string, volume: number}} Binding a cue of -1 stands for any */

/**
 * @typedef {Outcome & {painted: boolean, state: State, bindings: Binding[], heard: Heard[]}}
 *     Painting
 */

/**
 * With no fight running it has only an answer.
 * @typedef {object} Reply
 * @property {any} answer its type goes by the request
 * @property {Painting} [painting]
 * @property {ImageBitmap} [picture] each of these three only if it may have changed
 * @property {Script} [script]
 * @property {Row[]} [timeline]
 */

/**
 * A worker first says that it has loaded. After a failure it is of no more use.
 * @typedef {{loaded?: true, failure?: string, reply?: Reply}} Message
 */

export {};
