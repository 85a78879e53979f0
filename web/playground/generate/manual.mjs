// Makes a page of the site from each page of the docs.
import { readFileSync, readdirSync } from "node:fs";
import { posix } from "node:path";
import { escapeHtml, makeMarkdown } from "./markdown.mjs";

/** @import { Example } from "../site.mjs" */

/**
 * The docs, in the order of their index, which comes first.
 * @returns {Map<string, string>} titles, by paths from the project's root
 */
function listDocs() {
  const index = readFileSync("docs/README.md", "utf8");
  const paths = readdirSync("docs", { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .sort((a, b) => index.lastIndexOf(`(${a})`) - index.lastIndexOf(`(${b})`))
    .map((name) => `docs/${name}`);
  return new Map(paths.map((path) => {
    return [path, /^# (.*)/m.exec(readFileSync(path, "utf8"))?.[1] ?? path];
  }));
}

const DOCS = listDocs();

/** @param {string} doc */
function pageOf(doc) {
  return doc.replace(/^docs/, "manual").replace(/README\.md$/, "index.md").replace(/md$/, "html");
}

/**
 * Where a link in a doc leads on the site, from the site's root.
 * @param {string} doc
 * @param {string} href
 * @param {Example[]} examples
 * @returns {string} "" if the site has no such thing
 */
export function addressOf(doc, href, examples) {
  const [path, heading] = href.split("#");
  const target = path ? posix.join(posix.dirname(doc), path) : doc;
  if (DOCS.has(target)) return pageOf(target) + (heading ? `#${heading}` : "");
  const id = target.startsWith("examples/") && posix.basename(target, ".boss");
  return examples.some((example) => example.id === id) ? `index.html#example=${id}` : "";
}

/**
 * @param {Example[]} examples
 * @returns {Generator<[string, string]>} each page's address and HTML
 */
export function* makeManual(examples) {
  for (const [doc, title] of DOCS) {
    const root = "../".repeat(doc.split("/").length - 1);
    const markdown = makeMarkdown((href) => {
      if (/^https?:/.test(href)) return `href="${escapeHtml(href)}"`;
      const address = addressOf(doc, href, examples);
      return address && `href="${root}${address}"`;
    });
    const contents = [...DOCS].map(([other, name]) => {
      const current = other === doc ? ' aria-current="page"' : "";
      return `<a href="${root}${pageOf(other)}"${current}>${escapeHtml(name)}</a>`;
    });
    yield [pageOf(doc), `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)} · bosskit</title>
<link rel="icon" href="${root}icon.svg">
<link rel="stylesheet" href="${root}playground.css">
<body class="manual">
<nav aria-label="Manual">
<a href="${root}index.html">← The editor</a>
${contents.join("\n")}
<a href="${root}licences.txt">Licences</a>
</nav>
<main class="prose">${markdown.parse(readFileSync(doc, "utf8"))}</main>
`];
  }
}
