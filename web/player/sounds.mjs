// Plays the WAV files that a script binds to its events.

/** @import { Binding, Heard } from "./protocol.mjs" */

const MOST_VOICES = 16;

export class Sounds {
  /** What is wrong with each missing or broken file, by its path. @type {Map<string, string>} */
  problems = new Map();
  /** @type {Map<string, AudioBuffer | undefined>} */
  #decoded = new Map();
  /** @type {AudioContext | undefined} */
  #speaker;
  #voices = 0;

  /** Has every file read again. */
  forget() {
    this.#decoded = new Map();
    this.problems = new Map();
  }

  /**
   * Starts to decode the files that are new.
   * @param {Binding[]} bindings
   * @param {Map<string, string | Uint8Array>} files
   * @param {() => void} onProblem
   */
  bind(bindings, files, onProblem) {
    const [decoded, problems] = [this.#decoded, this.problems];
    for (const { path } of bindings) {
      if (decoded.has(path)) continue;
      decoded.set(path, undefined);
      const bytes = files.get(path);
      if (bytes === undefined) {
        problems.set(path, `cannot play ${path}: there is no such file`);
        continue;
      }
      new Blob([/** @type {BlobPart} */ (bytes)]).arrayBuffer()
        .then((buffer) => new OfflineAudioContext(2, 1, 44100).decodeAudioData(buffer))
        .then((sound) => decoded.set(path, sound), () => {
          problems.set(path, `cannot play ${path}: it is no sound that this browser can read`);
          onProblem();
        });
    }
  }

  /**
   * The same sound twice at once would only be louder, so each plays once.
   * @param {Binding[]} bindings
   * @param {Heard[]} heard
   */
  play(bindings, heard) {
    // A browser keeps a page silent until it has been used.
    if (!navigator.userActivation?.hasBeenActive) return;
    for (const { event, cue, path, volume } of bindings) {
      const buffer = this.#decoded.get(path);
      const sounds = heard.some((each) => each.event === event && (cue === -1 || each.cue === cue));
      if (!buffer || !sounds || this.#voices >= MOST_VOICES) continue;
      const speaker = (this.#speaker ??= new AudioContext());
      if (speaker.state === "suspended") speaker.resume();
      const voice = new AudioBufferSourceNode(speaker, { buffer });
      const gain = Math.min(Math.max(volume, 0), 1);
      voice.connect(new GainNode(speaker, { gain })).connect(speaker.destination);
      voice.onended = () => this.#voices--;
      this.#voices++;
      voice.start();
    }
  }

  close() {
    this.#speaker?.close();
  }
}
