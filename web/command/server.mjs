// The server of `play --web`. It answers only from what it holds in memory, so no request can name
// a file on disk; and only at an address with a secret in it, which other users and pages lack.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";

/** @typedef {import("node:http").ServerResponse} Response */

const PAGE = new URL("page/", import.meta.url);
const LOOPBACK = "127.0.0.1";
/** A site that points its own name at this machine would send that name. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;
const LOOK_MILLISECONDS = 25;

const TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".css", "text/css"],
  [".mjs", "text/javascript"],
  [".wasm", "application/wasm"],
]);

const HEADERS = {
  "Cache-Control": "no-store, no-transform", // a proxy that compressed would hold back the changes
  "Content-Security-Policy":
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

/** @type {(response: Response, status: number, type?: string) => Response} */
const begin = (response, status, type = "application/octet-stream") =>
  response.writeHead(status, { ...HEADERS, "Content-Type": type });

/**
 * Serves the player and a script's files, until the process ends.
 * @param {import("./script_files.mjs").ScriptFiles} script
 * @param {object} opening for the player, but for its files
 * @param {number} port 0 for any that is free
 * @returns {Promise<string>} the page's address
 */
export async function servePlayer(script, opening, port) {
  const root = `/${randomBytes(12).toString("hex")}/`;
  const page = new Map(readdirSync(PAGE).map((name) => [name, readFileSync(new URL(name, PAGE))]));
  /** @type {Set<Response>} */
  const listeners = new Set();

  /** web/command-page/page.mjs describes it. @param {Response} listener */
  function sendListing(listener) {
    const files = [...script.held].map(([path, { version }]) => [path, version]);
    listener.write(`data: ${JSON.stringify({ opening, files })}\n\n`);
  }

  /** @type {(name: string, query: URLSearchParams, response: Response) => void} */
  function answer(name, query, response) {
    const file = script.held.get(query.get("path") ?? "");
    const bytes = name === "file" ? file?.bytes : page.get(name);
    if (name === "changes") {
      listeners.add(response.on("close", () => listeners.delete(response)));
      sendListing(begin(response, 200, "text/event-stream"));
    } else if (bytes) {
      begin(response, 200, TYPES.get(extname(name))).end(bytes);
    } else {
      begin(response, 404, "text/plain").end("That is no file of this script.\n");
    }
  }

  const server = createServer(({ method, headers, url = "" }, response) => {
    const [path, query] = url.split("?", 2);
    if (method === "GET" && OWN_HOST.test(headers.host ?? "") && path.startsWith(root))
      answer(path.slice(root.length) || "index.html", new URLSearchParams(query), response);
    else begin(response, 403, "text/plain").end("Open the address that `bosskit play` printed.\n");
  });
  await once(server.listen(port, LOOPBACK), "listening");
  setInterval(() => script.refresh() && listeners.forEach(sendListing), LOOK_MILLISECONDS);
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return `http://${LOOPBACK}:${address.port}${root}`;
}
