// The values that go in and out of the player. See player.mjs.

/**
 * Files by their paths, such as "skeith.boss" or "art/wand.png", with "/" between folders. Text is
 * a string, and anything else is bytes. A URL stands for a file that is to be fetched.
 * @typedef {Record<string, string | Uint8Array | URL>} Files
 */

/**
 * @typedef {object} Opening
 * @property {Files} files
 * @property {string} main the path of the script or BulletML file to run
 * @property {string} [bot] plays, from the end of any replay
 * @property {number} [seed]
 * @property {string[]} [sets] "NAME=VALUE", as for `--set`
 * @property {string} [replay] the text of one. A checker's finding opens paused, at its end
 * @property {number} [frame] to open at
 * @property {boolean} [paused]
 */

/**
 * @typedef {object} Outcome
 * @property {boolean} ok
 * @property {string} problem why not, as the command would print it; "" if it went well
 */

/**
 * Lines and columns count from 1.
 * @typedef {object} Place
 * @property {string} file a key of Files, or a library such as "std/battle.boss"
 * @property {number} line
 * @property {number} column
 */

/**
 * Something to lay over the picture.
 * @typedef {object} Trouble
 * @property {"errors" | "fault" | "scene" | "finding" | "replay" | "looks" | "files" | "opening" |
 *     "stopped"} kind "opening" is a bot, param or replay that did not fit the script, and was left
 *     out. "stopped" is a script that took too long or too much memory, and was ended
 * @property {boolean} alarming false for a warning
 * @property {string} title one sentence
 * @property {string} text lines for a fixed-width font
 * @property {Place} [place]
 */

/**
 * @typedef {object} State
 * @property {"empty" | "running" | "finished" | "faulted"} status "empty" until a script has run
 * @property {string} ending the name of a finished fight's ending
 * @property {number} frame
 * @property {number} length how many frames the timeline knows
 * @property {"looking" | "ends" | "goes on"} outlook whether the fight, or the replay, ends at that
 *     length. It is "looking" while the player is still running ahead to see
 * @property {number} rate frames in a second
 * @property {boolean} paused
 * @property {number} speed 1 is the fight's own
 * @property {number} seed
 * @property {string[]} sets "NAME=VALUE" for each param that has been set
 * @property {string} bot the one that is playing, or ""
 * @property {boolean} watching a bot or a replay has the controls, until takeOver()
 * @property {boolean} hitShapes
 * @property {boolean} trails
 * @property {boolean} muted
 * @property {string} hash the world's, in hex, while the fight stands still; else ""
 * @property {string} notice what just happened, for a few seconds; else ""
 * @property {Trouble[]} troubles
 */

/**
 * @typedef {object} Param
 * @property {string} name for set()
 * @property {string} value as a script would write it
 * @property {{low: number, high: number, step: number, at: number, unit: string}} [slider] for a
 *     number, which is set with set(name, `${number}${unit}`)
 * @property {string[]} [choices] for a bool or an enum
 */

/**
 * What changes only when the script is opened or edited, or a param is set.
 * @typedef {object} Script
 * @property {string[]} bots
 * @property {Param[]} params
 * @property {{keys: string, effect: string}[]} controls what each key does in this script
 * @property {[number, number]} canvas the picture's proportions
 */

/**
 * @typedef {object} Row
 * @property {"phases" | "actor" | "events"} kind
 * @property {string} name
 * @property {{frame: number, name: string}[]} marks in order. A phase or an act lasts to the next
 */

/**
 * @typedef {object} Variable
 * @property {string} name
 * @property {string} value
 * @property {boolean} input the host sets it
 */

/**
 * @typedef {object} Wait
 * @property {string} name its track and act
 * @property {Place} place
 * @property {string} statement
 * @property {string} time such as "12 left" or "for 300"
 * @property {boolean} stuck it is where the checker's finding is
 */

/**
 * @typedef {object} Actor
 * @property {string} kind
 * @property {number} number
 * @property {boolean} standard its kind is from the standard library
 * @property {Wait[]} waits
 * @property {Variable[]} variables
 */

/**
 * @typedef {object} Inspection
 * @property {Actor[]} actors the first 100 at most
 * @property {number} moreActors how many are left out
 * @property {Variable[]} variables those at the top level
 * @property {{kind: string, count: number, dropped: number}[]} bullets
 */

export {};
