// usage: node wasm.mjs bosskit.wasm FOLDER FIGHT...
// Plays each fight's tape through the JavaScript wrapper with both kernels, then tries the rest of
// the wrapper.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Fight, toNum } from "../../web/bosskit.mjs";
import { readTape, tapeHash, TAPE } from "./tape.mjs";

const [wasm, folder, ...fights] = process.argv.slice(2);
const runtime = new WebAssembly.Module(readFileSync(wasm));
const create = (name, options) =>
  Fight.create(runtime, readFileSync(`${folder}/${name}.bki`), options);

async function playTape(name, kernel) {
  const options = { seed: 1, standIns: true, kernel };
  let fight = await create(name, options);
  let hashes = 0;
  for (const entry of readTape(folder, name)) {
    const { kind, id, actor, values } = entry;
    if (kind === TAPE.steps) for (let i = 0; i < id; i++) fight.step();
    else if (kind === TAPE.start) fight.start();
    else if (kind === TAPE.set) fight.set(id, values, actor);
    else if (kind === TAPE.post) fight.post(id, values, actor);
    else if (kind === TAPE.spawn) fight.spawn(id);
    else if (kind === TAPE.despawn) fight.despawn(actor);
    else if (kind === TAPE.pause) fight.pause(actor, values[0]);
    else {
      assert.equal(fight.hash(), tapeHash(entry), `${name} at frame ${fight.frame}`);
      if (++hashes % 8 !== 1) continue;
      const snapshot = fight.snapshot();
      fight = await create(name, options);
      fight.restore(snapshot);
    }
  }
  assert(hashes > 0);
  const last = `to frame ${fight.frame}, the last ${fight.hash()}`;
  console.log(`ok: ${name} on wasm32, ${kernel}: ${hashes} hashes ${last}`);
}

async function tryHosting() {
  const answer = (name, actor, [x, y, bonus]) => [(x + y) / toNum(1) + bonus];
  const fight = await create("hosted-ogre", { answer });
  assert.equal(fight.step(), true);
  const [ogre] = fight.actors("Ogre");
  const [{ name, actor, values }, ...others] = fight.events();
  assert.deepEqual([name, actor, values[0], others], ["swung", ogre, 17, []]);
  assert.equal(fight.text(values[1]), "club");

  const rocks = fight.bullets().find((bullets) => bullets.name === "Rock");
  assert.deepEqual([rocks.count, rocks.radius, ...rocks.y], [1, toNum(4), toNum(20)]);
  assert.equal(fight.hits(rocks.x[0], rocks.y[0], toNum(1), "Rock"), 1);
  assert.equal(fight.hits(toNum(200), rocks.y[0], toNum(1)), 0);

  const before = fight.snapshot();
  fight.post("taunt", [6]);
  assert.deepEqual([...fight.get("Ogre.anger", ogre)], [6]);
  assert.deepEqual([fight.step(), fight.ending], [false, "lost"]);
  fight.restore(before);
  assert.deepEqual([fight.step(), fight.ending], [true, ""]);
  fight.despawn(ogre);
  assert.deepEqual(fight.actors("Ogre"), []);
  console.log("ok: the wrapper hosts a fight");
}

async function tryCalls() {
  const fight = await create("two-swings");
  const step = () => fight.step() && fight.events().map(({ name, call }) => `${name} ${call}`);
  assert.deepEqual(step(), ["swing 1"]);
  assert.deepEqual(step(), ["swing.cancel 1", "swing 2"]);
  fight.endCall("swing.done", 1, [5]);
  assert.deepEqual(step(), []);
  fight.endCall("swing.done", 2, [7]);
  assert.deepEqual([step(), ...fight.get("got")], [false, 7]);
  console.log("ok: the wrapper ends a call by its identity");
}

async function tryMistakes() {
  await assert.rejects(Fight.create(runtime, new Uint8Array(300)), /image/);
  await assert.rejects(Fight.create(runtime, new Uint8Array(0)), /image/);
  await assert.rejects(create("cheese", { kernel: "neon" }), /no kernel `neon`/);
  const fight = await create("hosted-ogre");
  assert.throws(() => fight.set("raech", [1]), /no variable `raech`/);
  assert.throws(() => fight.set("reach", [11]), /reach: .*range/);
  assert.throws(() => fight.set("reach", 1), /array/);
  assert.throws(() => fight.restore(new Int32Array(64)), /snapshot/);
  fight.step();
  fight.set("reach", [10]);
  assert.throws(() => fight.step(), /hosted-ogre.boss:\d+:\d+: .*out of reach/);

  const puzzled = await create("hosted-ogre", { answer: () => [1, 2] });
  assert.throws(() => puzzled.step(), /answer to `armour`/);
  assert.equal(puzzled.step(), true);
  console.log("ok: the wrapper reports mistakes");
}

async function main() {
  const imports = WebAssembly.Module.imports(runtime).map(({ name }) => name);
  assert.deepEqual(imports.sort(), ["answer", "command"]);
  console.log("ok: on wasm32 the runtime needs no libc");
  for (const name of fights)
    for (const kernel of ["scalar", "simd128"]) await playTape(name, kernel);
  await tryHosting();
  await tryCalls();
  await tryMistakes();
}

main();
