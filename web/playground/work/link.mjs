// Packs a project for a link's fragment: its JSON, compressed as zlib, in URL-safe base64.
// zlib's checksum is what tells a damaged link from a whole one.
import { readProject, writeProject } from "./project.mjs";

/** @import { Project } from "./project.mjs" */

export const MAX_LINK_CHARACTERS = 200_000;
export const MAX_UNPACKED_BYTES = 1_000_000;

/** A byte can unpack to about a thousand, so the limit is tested after each small piece. */
const PIECE_BYTES = 512;

const TOO_LONG = `it is over the limit of ${MAX_LINK_CHARACTERS.toLocaleString("en")} characters`;
const TOO_LARGE = `its script is over the limit of ${MAX_UNPACKED_BYTES / 1e6} MB`;
const DAMAGED = "it is damaged or cut short. Ask for it again, and copy all of it";

/**
 * Like unpack, it rejects with an error whose message can follow a colon.
 * @param {Project} project
 */
export async function pack(project) {
  const json = writeProject({ ...project, tourStep: undefined });
  readProject(json);
  const plain = new Blob([json]);
  if (plain.size > MAX_UNPACKED_BYTES) throw new Error(TOO_LARGE);
  const packed = new Response(plain.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const text = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (text.length > MAX_LINK_CHARACTERS) throw new Error(TOO_LONG);
  return text;
}

/**
 * Mail wraps a long link, and the sentence around one lends it a bracket or a full stop.
 * @param {string} text
 */
function bytesOf(text) {
  const base64 = decodeURIComponent(text).replace(/[^\w-]/g, "");
  const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Promise<Blob | null>} null if it would be over the limit
 */
async function inflate(bytes) {
  let at = 0;
  const pieces = new ReadableStream({
    pull(controller) {
      if (at < bytes.length) controller.enqueue(bytes.subarray(at, (at += PIECE_BYTES)));
      else controller.close();
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  const parts = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > MAX_UNPACKED_BYTES) {
      await reader.cancel();
      return null;
    }
    parts.push(part.value);
  }
  return new Blob(parts);
}

/**
 * @param {string} text
 * @returns {Promise<Project>}
 */
export async function unpack(text) {
  if (text.length > MAX_LINK_CHARACTERS) throw new Error(TOO_LONG);
  let plain;
  try {
    plain = await inflate(bytesOf(text));
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
  if (!plain) throw new Error(TOO_LARGE);
  return readProject(await plain.text());
}
