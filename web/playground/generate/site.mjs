// usage: node web/playground/generate/site.mjs BOSSKIT TOOLS_FOLDER SITE
// From the project's root, writes the playground into the folder SITE, in place of what was there.
// BOSSKIT is the native command, and TOOLS_FOLDER holds the WebAssembly module and its workers.
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { build } from "esbuild";
import { writeExamples } from "./examples.mjs";
import { makeManual } from "./manual.mjs";
import { makeTour } from "./tour.mjs";

const SOURCE = "web/playground";
const [bosskit, tools, site] = process.argv.slice(2);
if (!site) throw new Error("usage: site.mjs BOSSKIT TOOLS_FOLDER SITE");

/**
 * @param {string} address
 * @param {string} text
 */
function write(address, text) {
  mkdirSync(dirname(`${site}/${address}`), { recursive: true });
  writeFileSync(`${site}/${address}`, text);
}

/**
 * The licences of the libraries that are bundled, which ask to go with them.
 * @param {string[]} inputs
 */
function noticesOf(inputs) {
  const library = /.*node_modules\/(@[^/]+\/)?[^/]+/;
  const folders = inputs.flatMap((path) => library.exec(path)?.[0] ?? []);
  return [...new Set(folders)].sort().flatMap((folder) => {
    const licences = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
    const texts = licences.map((name) => readFileSync(`${folder}/${name}`, "utf8"));
    return [`---- ${folder.replace(/.*node_modules\//, "")} ----`, ...texts];
  }).join("\n\n");
}

rmSync(site, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [`${SOURCE}/main.mjs`, `${SOURCE}/playground.css`],
  outdir: site,
  bundle: true,
  minify: true,
  format: "esm",
  metafile: true,
  logLevel: "warning",
});
const notices = ["LICENSE", `${tools}/ThirdPartyNotices.txt`].map((path) => readFileSync(path));
write("licences.txt", [...notices, noticesOf(Object.keys(metafile.inputs))].join("\n\n"));

const COPIES = {
  "index.html": `${SOURCE}/index.html`,
  "icon.svg": `${SOURCE}/icon.svg`,
  "tools": tools,
  "std": "std",
  "templates": "templates",
  "manual/images": "docs/images",
};
for (const [address, path] of Object.entries(COPIES)) {
  cpSync(path, `${site}/${address}`, { recursive: true, dereference: true });
}

const examples = writeExamples(site, bosskit);
write("examples.json", JSON.stringify(examples));
write("tour.json", JSON.stringify(makeTour(examples)));
for (const [address, html] of makeManual(examples)) write(address, html);
