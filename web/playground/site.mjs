// Fetches what generate/site.mjs put beside the page.

/** @import { Project } from "./work/project.mjs" */

/**
 * @typedef {object} Example
 * @property {string} id
 * @property {string} group
 * @property {string} title
 * @property {string} about
 * @property {string} [picture] its address
 * @property {Record<string, string>} art addresses, by the paths that the script knows
 */

/** @param {string} address relative to the page */
export const urlOf = (address) => new URL(address, document.baseURI);

/** @param {string} address */
export async function fetchFile(address) {
  const response = await fetch(urlOf(address)).catch(() => undefined);
  if (response?.ok) return response;
  throw new Error(`Cannot load ${address}. Check the connection, and try again.`);
}

/** @type {Example[] | undefined} */
let examples;

/** @returns {Promise<Example[]>} */
export async function listExamples() {
  return (examples ??= await (await fetchFile("examples.json")).json());
}

/**
 * @param {string} id
 * @returns {Promise<Project>}
 */
export async function fetchExample(id) {
  const known = (await listExamples()).some((example) => example.id === id);
  if (!known) throw new Error(`There is no example named “${id}”.`);
  return (await fetchFile(`examples/${id}.json`)).json();
}

/**
 * The addresses of a project's pictures, models and sounds, by their paths. A link can name only
 * an example, never an address.
 * @param {Project} project
 */
export async function artOf({ example }) {
  if (!example) return [];
  return Object.entries((await listExamples()).find(({ id }) => id === example)?.art ?? {});
}

/**
 * @param {[string, string][]} art from artOf
 * @returns {Promise<[string, Uint8Array][]>}
 */
export function fetchArt(art) {
  return Promise.all(art.map(async ([path, address]) => {
    return [path, new Uint8Array(await (await fetchFile(address)).arrayBuffer())];
  }));
}
