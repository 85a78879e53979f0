// Hands files to the browser to save.
import { strToU8, zipSync } from "fflate";
import { make } from "../../pane/dom.mjs";

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  // Some browsers read it only once the user has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(href), 10 * 60_000);
}

/**
 * @param {string} name
 * @param {Iterable<[string, string | Uint8Array]>} files by their paths
 */
export function downloadZip(name, files) {
  const entries = [...files].map(([path, content]) => [
    path,
    typeof content === "string" ? strToU8(content) : content,
  ]);
  download(name, /** @type {Uint8Array<ArrayBuffer>} */ (zipSync(Object.fromEntries(entries))));
}
