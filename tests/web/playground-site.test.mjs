// The playground as a site: its weight, gallery, manual and layout, and its use by keyboard.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { PICTURES, ROOT, fromWeb, native, openPage, scratch } from "./harness.mjs";
import { IMP, Playground, SITE, address, linkTo } from "./playground.mjs";

const page = await openPage(null, "about:blank", { reducedMotion: "reduce", colorScheme: "dark" });
const user = new Playground(page);
const fetched = new Set();
page.context().on("request", (request) => fetched.add(request.url()));
const fetchedPaths = () => [...fetched].filter((url) => url.startsWith("http")).map((url) => {
  assert.ok(url.startsWith(address), `${url} is outside the site`);
  return url.slice(address.length) || "index.html";
});
const readSite = (path) => readFileSync(join(SITE, path));

test("the first page, with its fight and language server, is under 1.5 MB gzipped", async (t) => {
  await user.visit();
  await user.see("#welcome");
  await user.atFrame(1);
  await user.timeline.fill("690");
  await user.inspect("form", "face");
  await page.locator(".tok-typeName", { hasText: "Cheese" }).first().hover();
  await user.see(".cm-lsp-hover-tooltip");
  const paths = fetchedPaths();
  assert.ok(paths.includes("tools/tools.wasm"), "what the workers fetch is counted");
  const bytes = paths.reduce((sum, path) => sum + gzipSync(readSite(path)).length, 0);
  t.diagnostic(`${bytes} bytes in ${paths.length} files`);
  assert.ok(bytes < 1.5e6, `${bytes} bytes`);
  assert.deepEqual(paths.filter((path) => /\.(png|obj)$/.test(path)), []);
});

test("it fits a laptop and a tablet, in light and in dark", async () => {
  const screens = [[1024, 768, "light"], [768, 1024, "dark"], [1366, 720, "light"]];
  for (const [width, height, colorScheme] of screens) {
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(PICTURES, `playground-${width}.png`) });
    const parts = ".top > :is(h1, nav, button), .views, .jobs, .picture, .timeline, .details";
    for (const part of await page.locator(parts).all()) {
      const box = await part.boundingBox();
      assert.ok(box.x + box.width <= width + 1 && box.y + box.height <= height + 1, `${part}`);
    }
    for (const part of [page.locator(".views"), user.picture]) {
      const box = await part.boundingBox();
      assert.ok(box.width >= 400 && box.height >= 300, `${part} at ${width}`);
    }
    const paper = await page.evaluate(() => getComputedStyle(document.documentElement).background);
    assert.equal(paper.startsWith("rgb(255, 255, 255)"), colorScheme === "light");
  }
});

test("an example that cannot be fetched says so, and opens when it can be", async () => {
  await page.route("**/skeith.json", (route) => route.abort(), { times: 1 });
  await user.follow("#example=skeith");
  await user.see(".notice", "Cannot load examples/skeith.json");
  await user.see('[role="tab"]', "cheese.boss");

  await user.press("Examples");
  await page.getByRole("link", { name: /^Skeith/ }).click();
  await user.see(".inspector", "Skeith");
  assert.ok(fetchedPaths().includes("art/skeith/art/arena.obj"));
  assert.ok(!fetchedPaths().some((path) => path.startsWith("art/town")));
  await user.gone(".trouble");
  await user.tab("tables.boss");
  const [firstLine] = readFileSync(join(ROOT, "examples/skeith/tables.boss"), "utf8").split("\n");
  await user.see(".cm-editor:not([inert]) .cm-line", firstLine);
  const { name, bytes } = await user.download("Script");
  const zip = fromWeb("fflate").unzipSync(bytes);
  const arena = readFileSync(join(ROOT, "examples/skeith/art/arena.obj"));
  assert.ok(arena.equals(zip["art/arena.obj"]) && "art/stone.mtl" in zip && "skeith.boss" in zip);

  // It needs its arena in order to build, so this shows that the art is found again.
  await user.load(IMP);
  await user.inspect("Spark", "3");
  await user.choose({ [name]: bytes });
  await user.see(".inspector", "Skeith");
  await user.gone(".trouble");
});

test("every example has all the files that it needs, and fits in a link", async () => {
  const examples = JSON.parse(readSite("examples.json"));
  assert.ok(examples.length > 30);
  for (const { id, about, art, picture } of examples) {
    const { main, files, bot } = JSON.parse(readSite(`examples/${id}.json`));
    const cwd = scratch();
    const pictures = Object.entries(art).map(([path, source]) => [path, readSite(source)]);
    for (const [path, content] of [...Object.entries(files), ...pictures]) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), content);
    }
    const player = bot ? ["--bot", bot] : [];
    const { status, stderr } = native(["run", main, "--frames", "1", ...player], { cwd });
    assert.deepEqual([status, stderr], [0, ""], id);
    if (picture) assert.ok(existsSync(join(SITE, picture)), picture);
    await assert.doesNotReject(linkTo("", { main, files }), id);
    assert.match(about, /\w\.$/, id);
  }
});

test("every link in the manual and the tour leads somewhere", () => {
  const { steps } = JSON.parse(readSite("tour.json"));
  const pages = readdirSync(join(SITE, "manual"), { recursive: true })
    .filter((name) => name.endsWith(".html"))
    .map((name) => [`manual/${name}`, String(readSite(`manual/${name}`))]);
  pages.push(["index.html", String(readSite("index.html"))]);
  pages.push(...steps.flatMap(({ parts }) => parts.map(({ html }) => ["index.html", html])));
  assert.ok(pages.length > 30);
  for (const [path, html] of pages) {
    for (const [, link] of html.matchAll(/<\w[^>]* (?:href|src)="(?!http)([^"]+)"/g)) {
      const { pathname, hash } = new URL(link, `file:///${path}`);
      assert.ok(existsSync(join(SITE, pathname)), `${path}: ${link}`);
      if (!hash || hash.startsWith("#example=")) continue;
      assert.ok(readSite(pathname).includes(`id="${hash.slice(1)}"`), `${path}: ${link}`);
    }
  }
});

test("Tab goes round the page, past the editor and the picture, and edits nothing", async () => {
  await user.visit(await linkTo(IMP));
  await user.inspect("hp", "9");
  const focused = () => page.evaluate(() => {
    const { activeElement: element, body } = document;
    return element === body ? null : element.ariaLabel ?? element.textContent.trim();
  });
  await user.button("Tour").focus();
  const stops = [];
  for (let name = await focused(); name !== null && stops.length < 60; name = await focused()) {
    stops.push(name);
    await user.keys("Tab");
  }
  assert.ok(stops.length < 60 && !stops.includes(""), stops.join());
  for (const name of ["Examples", "Share", "imp.boss", "Check", "Play", "Timeline", "Inspector"]) {
    assert.ok(stops.includes(name), `${name} is not in ${stops}`);
  }
  assert.ok(stops.some((name) => name.startsWith("The fight")));
  assert.match(page.url(), /#script=/, "an edit would have made it a saved script");

  // Once the user is editing, Tab indents, and Escape lets it leave.
  await user.content.focus();
  await user.keys("Control+Home", "Tab");
  await user.see(".cm-line", /^ {2}param ways/);
  await user.see("#editor-hint", "Esc then Tab");
  await user.keys("Escape", "Tab");
  assert.equal(await focused(), "Check");

  await user.timeline.press("ArrowRight");
  await user.atFrame(2);
  await user.timeline.press("Shift+ArrowRight");
  await user.atFrame(62);
  await page.getByRole("tab", { name: "Inspector" }).press("End");
  await user.see(".keys", "hit");

  await user.button("Examples").press("Enter");
  await user.see(".card");
  await user.keys("Escape");
  assert.equal(await focused(), "Examples");
});

test("a module that cannot be fetched is reported, and the editor still works", async (t) => {
  const offline = new Playground(await openPage(t, "about:blank"));
  await offline.page.context().route("**/tools/*", (route) => route.abort());
  await offline.visit(await linkTo(IMP));
  await offline.see(".notice", "Errors and completion are off");
  await offline.see(".trouble.alarming");
  await offline.press("Check");
  await offline.see(".jobs .status", "cannot load");
  await offline.prepend("// still mine\n");
  assert.equal(await offline.script(), `// still mine\n${IMP}`);
});

test("each name in Options is an option of that command", async (t) => {
  const visitor = await Playground.open(t, await linkTo(IMP));
  await visitor.atFrame(1);
  await visitor.press("Options…");
  for (const command of ["Check", "Dodge"]) {
    const group = visitor.page.getByRole("group", { name: command });
    await group.waitFor();
    const names = await group.locator("code").allTextContents();
    const help = native([command.toLowerCase(), "--help"]).stdout;
    assert.ok(names.length > 0);
    assert.deepEqual(names.filter((name) => !help.includes(` ${name} `)), []);
  }
});
