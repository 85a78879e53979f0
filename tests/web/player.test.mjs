// web/player/player.mjs in Chromium, held to the native command's hashes.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { native, scratch, scriptsIn } from "./harness.mjs";
import { openPlayer } from "./player-page.mjs";

const { page, call, read, open, until, state } = await openPlayer();
const OK = { ok: true, problem: "" };

const FIGHT = `param pace = 2.0
param spread = 30deg
param hard = false
input move: vec2
input shoot: bool
event phase_begins(title: text)
var at = vec2(0, 0)
var shots = 0
var luck = 0
bullet Dot {}
act phase_two { loop { fire Dot(spread, pace); wait 10 } }
act script { emit phase_begins("First"); luck = random(0, 1000000); wait 100; phase_two() }
act steer { loop { at += move; if shoot { shots += 1 }; wait 1 } }
act main { all { script(); steer() } }
bot hero { move = vec2(0, 1) }
`;

const openText = (text, how) => open({ files: { "fight.boss": text }, ...how });
const edit = (text) => call("edit", { "fight.boss": text });
const kindsOfTrouble = async () => (await state()).troubles.map(({ kind }) => kind);
const variable = async (name) =>
  (await call("inspect")).variables.find((each) => each.name === name).value;

const resize = (width) =>
  page.locator("#box").evaluate((box, to) => (box.style.width = `${to}px`), width);

function hashOf(words) {
  const { status, stdout, stderr } = native(["run", ...words, "--hash"]);
  assert.equal(status, 0, stderr);
  return stdout.trim().split("\n").pop();
}

async function assertShows(text, frame, ...words) {
  const now = await state();
  const script = join(scratch(), "fight.boss");
  writeFileSync(script, text);
  const wanted = hashOf([script, "--frames", `${frame}`, ...words]);
  assert.deepEqual([now.frame, now.hash], [frame, wanted]);
}

/** The colour in the middle of the picture. */
const colour = () => page.evaluate(async () => {
  const picture = await createImageBitmap(await window.player.picture());
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.drawImage(picture, -picture.width >> 1, -picture.height >> 1);
  return [...pen.getImageData(0, 0, 1, 1).data].slice(0, 3);
});

test("the Cheese ends with the native hash, and so does its replay, natively", async () => {
  const cheese = "examples/cheese/cheese.boss";
  await open({ folder: "examples/cheese", main: "cheese.boss", bot: "hero", seed: 1, frame: 9000 });
  const { status, ending, hash } = await state();
  assert.deepEqual([status, ending], ["finished", "won"]);
  assert.equal(hash, hashOf([cheese, "--bot", "hero", "--seed", "1"]));
  const replay = join(scratch(), "won.replay");
  writeFileSync(replay, await call("replay"));
  assert.equal(hash, hashOf([cheese, "--replay", replay]));
});

test("an edit, a param and a seed each show the same frame of another fight", async () => {
  assert.deepEqual(await openText(FIGHT, { frame: 150 }), OK);
  await assertShows(FIGHT, 150);
  const edited = FIGHT.replace("wait 10 ", "wait 7 ");
  assert.deepEqual(await edit(edited), OK);
  await assertShows(edited, 150);
  assert.deepEqual(await call("set", "pace", "3.5"), OK);
  assert.deepEqual(await call("setSeed", 4000000000), OK);
  await assertShows(edited, 150, "--set", "pace=3.5", "--seed", "4000000000");
  assert.deepEqual((await state()).sets, ["pace=3.5"]);

  assert.match((await call("set", "pace", "fast")).problem, /fast/);
  assert.match((await call("setSeed", -1)).problem, /whole number/);
  await call("setBot", "hero");
  await call("pause");
  await call("seek", 40);
  await call("step", -1);
  await assertShows(edited, 39, "--set", "pace=3.5", "--seed", "4000000000", "--bot", "hero");
});

test("of edits that come quickly, the last wins", async () => {
  await openText(FIGHT, { frame: 150 });
  const texts = [3, 4, 5, 6].map((frames) => FIGHT.replace("wait 10 ", `wait ${frames} `));
  const outcomes = await page.evaluate((all) =>
    Promise.all(all.map((text) => window.player.edit({ "fight.boss": text }))), texts);
  assert.deepEqual(outcomes, [OK, OK, OK, OK]);
  await assertShows(texts[3], 150);
});

test("with errors the last good version runs on, and with none yet an edit starts it", async () => {
  const { problem } = await openText("act main { wat }", { frame: 30 });
  assert.match(problem, /fight.boss:1:12: error/);
  assert.deepEqual([(await state()).status, await kindsOfTrouble()], ["empty", ["errors"]]);
  await assert.rejects(call("replay"), /No fight/);
  assert.deepEqual(await edit(FIGHT), OK);
  assert.deepEqual(await kindsOfTrouble(), []);
  assert.equal((await edit(`${FIGHT}}`)).ok, false);
  await call("step", 5);
  await assertShows(FIGHT, 35);
  assert.deepEqual(await kindsOfTrouble(), ["errors"]);
});

test("a bot, param or replay that does not fit is named, and left out", async () => {
  for (const how of [{ bot: "nobody" }, { sets: ["nobody=1"] }, { replay: "nobody" }]) {
    assert.match((await openText(FIGHT, how)).problem, /nobody|replay/);
    assert.deepEqual([(await state()).status, await kindsOfTrouble()], ["running", ["opening"]]);
  }
});

test("an edit that removes the bot plays the fight again without it", async () => {
  const withoutBot = FIGHT.replace("bot hero", "bot rival");
  await openText(FIGHT, { bot: "hero", seed: 3, sets: ["pace=1"], frame: 130 });
  assert.deepEqual(await edit(withoutBot), OK);
  await assertShows(withoutBot, 130, "--seed", "3", "--set", "pace=1");
  assert.deepEqual([(await state()).bot, await kindsOfTrouble()], ["", ["opening"]]);
});

test("it describes the script, its timeline and its actors", async () => {
  await openText(FIGHT, { frame: 125 });
  const { bots, params, controls, canvas } = await read("script");
  assert.deepEqual([bots, canvas], [["hero"], [480, 640]]);
  assert.deepEqual(params, [
    { name: "pace", value: "2", slider: { low: 0, high: 5, step: 0.05, at: 2, unit: "" } },
    { name: "spread", value: "30deg", slider: { ...params[1].slider, high: 100, unit: "deg" } },
    { name: "hard", value: "false", choices: ["false", "true"] },
  ]);
  assert.deepEqual(controls.map(({ keys }) => keys), ["Arrows, WASD", "Z"]);
  await until(({ length }) => length === 3600);
  assert.deepEqual((await read("timeline"))[0].marks,
    [{ frame: 0, name: "First" }, { frame: 100, name: "phase_two" }]);

  const { actors, bullets } = await call("inspect");
  assert.deepEqual(bullets, [{ kind: "Dot", count: 3, dropped: 0 }]);
  const { place, statement, time } = actors[0].waits.find(({ name }) => /phase_two/.test(name));
  assert.deepEqual([place.line, statement, time], [11, "wait 10", "6 left"]);
  await call("seek", 10);
  await call("skipPhase", true);
  assert.equal((await state()).frame, 101);
});

test("keys take over from a bot, play the fight, and outlast an edit", async () => {
  await openText(FIGHT, { bot: "hero", frame: 20 });
  await page.focus("#box");
  await page.keyboard.press("Enter");
  await until(({ watching }) => !watching);
  await page.keyboard.down("ArrowRight");
  await page.keyboard.down("z");
  await page.keyboard.press("Space");
  await until(({ frame }) => frame > 30);
  await page.keyboard.press("Space");
  await until(({ paused }) => paused);
  const played = (await state()).frame - 20;
  assert.equal(await variable("shots"), `${played}`);

  // A key that is down as the focus leaves is let go.
  await page.locator("#box").blur();
  await page.keyboard.up("ArrowRight");
  await page.keyboard.up("z");
  await page.focus("#box");
  await page.keyboard.press("Period");
  await until(`({ frame }) => frame > ${20 + played}`);
  await edit(FIGHT.replace("shots += 1", "shots += 2"));
  assert.equal(await variable("shots"), `${2 * played}`);
  assert.match(await variable("at"), RegExp(`^vec2\\(${played}, `));
});

test("hit shapes and trails change the picture, which follows the element's size", async (t) => {
  const picture = () => page.evaluate(() => document.querySelector("canvas").toDataURL());
  await openText(FIGHT, { frame: 150 });
  const plain = await picture();
  for (const show of ["showHitShapes", "showTrails"]) {
    await call(show, true);
    assert.notEqual(await picture(), plain, show);
    await call(show, false);
    assert.equal(await picture(), plain, show);
  }
  await call("setSpeed", 0.3);
  assert.equal((await state()).speed, 0.25);
  t.after(() => resize(320));
  await resize(90);
  await page.waitForFunction(() => document.querySelector("canvas").height === 120);
});

test("a gamepad plays too", async (t) => {
  await openText(FIGHT);
  t.after(() => page.evaluate(() => delete navigator.getGamepads));
  await page.focus("#box");
  await page.evaluate(() => {
    const [a, start] = [0, 9];
    const buttons =
      Array.from({ length: 17 }, (_, i) => ({ pressed: i === a || i === start, value: 0 }));
    navigator.getGamepads = () => [null, { mapping: "standard", axes: [-0.5, 0, 0, 0], buttons }];
    dispatchEvent(new Event("gamepadconnected"));
  });
  await until(({ frame }) => frame > 2);
  assert.deepEqual([await variable("move"), await variable("shoot")], ["vec2(-0.5, 0)", "true"]);
});

test("a fault gives its place, and a finding's replay opens on the stuck wait", async () => {
  await openText("var n = 0\nact main { wait 3; n = 1 / n }", { frame: 10 });
  const { status, troubles: [{ kind, place }] } = await state();
  assert.deepEqual([status, kind, place.file, place.line], ["faulted", "fault", "fight.boss", 2]);

  const stuck = "var open = false\nact main {\n  wait 5\n  must_end { until open }\n}\n";
  const cwd = scratch();
  writeFileSync(join(cwd, "fight.boss"), stuck);
  native(["check", "fight.boss", "--states", "1000", "--record", "found.replay"], { cwd });
  await openText(stuck);
  assert.deepEqual(await call("playReplay", readFileSync(join(cwd, "found.replay"), "utf8")), OK);
  assert.deepEqual([(await state()).paused, await kindsOfTrouble()], [true, ["finding"]]);
  const [wait] = (await call("inspect")).actors[0].waits;
  assert.deepEqual([wait.stuck, wait.place.line], [true, 4]);
});

test("a picture is missed, shown once it is added, and shown anew when it changes", async () => {
  const script = "use draw\ndraw { background(#000000)\n" +
    'sprite(file("art/é.png"), vec2(240, 320), size: vec2(99, 99)) }';
  await openText(script, { frame: 1 });
  assert.match((await state()).troubles[0].text, /art\/é.png/);
  for (const [name, wanted] of [["red", [255, 0, 0]], ["blue", [0, 0, 255]]]) {
    await page.evaluate(async (fillStyle) => {
      const canvas = new OffscreenCanvas(2, 2);
      Object.assign(canvas.getContext("2d"), { fillStyle }).fillRect(0, 0, 2, 2);
      const bytes = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
      await window.player.edit({ "art/é.png": bytes });
    }, name);
    assert.deepEqual([await colour(), await kindsOfTrouble()], [wanted, []]);
  }
  await edit(script.replace("é", "typo"));
  assert.deepEqual(await kindsOfTrouble(), ["files"]);
  await edit(script);
  assert.deepEqual(await kindsOfTrouble(), []);
});

test("a scene, a part from another folder and a BulletML file all run", async () => {
  const files = {
    "fight.boss": 'use scene\nact main { play_scene(file("../rooms/red.boss")) }',
    "../rooms/red.boss": "use draw\ndraw { background(#ff0000) }\nact main { wait 100 }",
  };
  await open({ files, frame: 10 });
  assert.deepEqual(await colour(), [255, 0, 0]);
  await call("edit", { "../rooms/red.boss": files["../rooms/red.boss"].replace("ff00", "00ff") });
  assert.deepEqual(await colour(), [0, 255, 0]);
  await openText(files["fight.boss"], { frame: 10 });
  assert.deepEqual(await kindsOfTrouble(), ["scene"], "the last fight's files are gone");

  const { "whirl.xml": whirl } = scriptsIn("examples/danmaku/attacks");
  await open({ files: { "whirl.xml": whirl }, main: "whirl.xml", frame: 90 });
  const wanted = hashOf(["examples/danmaku/attacks/whirl.xml", "--frames", "90"]);
  assert.equal((await state()).hash, wanted);
});

test("an event plays its sound, but not when muted, and a broken sound is named", async () => {
  const script = "use draw\nevent beep\nact main { loop { emit beep; wait 2 } }\n" +
    'draw { bind_sound("beep", file("sounds/nibble.wav")) }';
  await page.click("#box");
  await page.evaluate(() => {
    window.started = 0;
    AudioBufferSourceNode.prototype.start = function () {
      window.started += this.buffer.duration > 0;
      this.onended();
    };
  });
  await open({ folder: "examples/cheese", files: { "fight.boss": script }, paused: false });
  await page.waitForFunction(() => window.started > 0);
  await call("setMuted", true);
  const before = await page.evaluate(() => window.started);
  await call("step", 10);
  assert.equal(await page.evaluate(() => window.started), before);
  await call("edit", { "sounds/nibble.wav": "no sound" });
  await until(({ troubles }) => troubles[0]?.text.includes("nibble.wav"));
});

const BUSY = "settings { budget: 2000000000 }\nvar n = 0\n" +
  "act main { wait 5; loop { for i in 0..<1000000000 { n = (n * 7 + i) % 1000 }; wait 1 } }";

test("an endless loop is a fault, and a huge world an error", async () => {
  await openText("var n = 0\nact main { loop { n = 1 - n } }", { frame: 1 });
  assert.equal((await state()).status, "faulted");
  const spin = "fn spin() -> int { var n = 0; while n < 2 { n = 1 - n }; return n }";
  const { problem } = await openText(`${spin}\nconst never = spin()\nvar n = never`);
  assert.match(problem, /does not end/);
  const kinds = Array.from({ length: 38 }, (_, i) => `bullet B${i} { capacity: 1000000 }`);
  const shots = kinds.map((_, i) => `fire B${i}(0deg, 1)`);
  assert.match((await openText(`${kinds.join("\n")}\nact main { ${shots.join("; ")} }`)).problem,
    /out of memory/);
  assert.deepEqual(await openText(FIGHT), OK);
});

test("what would stall the graphics card is left unpainted, but a swarm is not", async (t) => {
  t.after(() => resize(320));
  await resize(24);
  const filling = (count, side) => "use draw\nact main { wait 9 }\ndraw { background(#000000)\n" +
    `for i in 0..<${count} { rect(vec2(240, 320), vec2(${side}, ${side}), #00ff00) } }`;
  await openText(filling(20000, 50), { frame: 1 });
  assert.deepEqual([await colour(), await kindsOfTrouble()], [[0, 255, 0], []]);
  await edit(filling(100000, 9000));
  assert.match((await state()).troubles[0].text, /the last 990\d\d things are left out/);
});

test("a busy script leaves the page alive, and gives way to the next", async () => {
  await openText(BUSY);
  const [frames, outcome] = await page.evaluate(async (text) => {
    let answered = false;
    window.player.seek(1000).then(() => (answered = true));
    let painted = 0;
    for (; painted < 10 && !answered; painted++) await new Promise(requestAnimationFrame);
    const opening = { files: { "fight.boss": text }, main: "fight.boss", paused: true };
    return [painted, await window.player.open(opening)];
  }, FIGHT);
  assert.deepEqual([frames, outcome], [10, OK]);
  assert.deepEqual(await kindsOfTrouble(), []);
});

test("a script that outlasts its time is stopped, and an edit starts it again", async (t) => {
  const other = await openPlayer(t);
  // The player counts time in beats of a timer. Here the test gives the beats.
  await other.page.evaluate(() => {
    window.setInterval = (beat) => void (window.beat = beat);
  });
  await other.open({ files: { "fight.boss": BUSY }, frame: 3 });
  await other.page.evaluate(async () => {
    let answered = false;
    window.player.seek(1000).then(() => (answered = true));
    while (!answered) {
      await new Promise(requestAnimationFrame);
      for (let i = 0; i < 200; i++) window.beat();
    }
  });
  const { status, troubles: [{ kind, text }] } = await other.state();
  assert.deepEqual([status, kind], ["empty", "stopped"]);
  assert.match(text, /still busy after 600 seconds/);
  assert.deepEqual(await other.call("edit", { "fight.boss": FIGHT }), OK);
  const { frame, paused, troubles } = await other.state();
  assert.deepEqual([frame, paused, troubles], [3, true, []]);
});

test("a player whose files are not there says so", async (t) => {
  const other = await openPlayer(t, { assets: "/nowhere/" });
  const { problem } = await other.open({ files: { "fight.boss": FIGHT } });
  assert.match(problem, /cannot load .*nowhere/);
});
