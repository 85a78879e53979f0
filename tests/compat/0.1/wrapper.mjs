// A game written against this release's JavaScript wrapper. It uses all that the wrapper exports.
// usage: node wrapper.mjs bosskit.mjs bosskit.wasm hosted.bki

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [wrapper, wasm, image] = process.argv.slice(2);
const show = (what, ...values) =>
  console.log(
    what,
    JSON.stringify(values, (_, value) => (value instanceof Int32Array ? [...value] : value)),
  );

function throws(call) {
  try {
    call();
    return false;
  } catch (error) {
    return error instanceof Error;
  }
}

async function main() {
  const { Fight, toNum, fromNum, fromAngle } = await import(pathToFileURL(wrapper));
  const runtime = new WebAssembly.Module(readFileSync(wasm));
  const create = (options) => Fight.create(runtime, readFileSync(image), options);
  show("numbers", toNum(1.5), fromNum(-16384), fromAngle(2 ** 30).toFixed(4));

  const answer = (name, _actor, [x]) => (show("asked", name, x), [x * 2]);
  const fight = await create({ seed: 4, looks: true, kernel: "scalar", answer });
  fight.set("rank", [6]);
  fight.start();
  fight.set("player", [toNum(20), toNum(30)]);
  show("step", fight.step(), fight.frame, fight.ending, fight.get("player"));
  const [ogre] = fight.actors("Ogre");
  const [said, swing] = fight.events();
  show(said.name, said.actor === ogre, fight.text(said.values[0]), said.values[1]);
  show(swing.name, swing.values[0]);
  for (const { name, actor, values } of fight.draw()) show(name, actor === ogre, values);
  for (const { name, count, radius, length, warn, x, y, angle, speed, born } of fight.bullets())
    show(name, count, radius, length, warn, x, y, angle, speed, born);
  const circle = [toNum(100), toNum(50), toNum(9)];
  show("hits", fight.hits(...circle), fight.hits(...circle, "Ray"));

  const imp = fight.spawn("Imp");
  fight.set("Imp.push", [3], imp);
  fight.post("Imp.hit", [5], imp);
  fight.pause(imp, 2);
  fight.post("swing.done", [9], ogre);
  for (let frame = 0; frame < 5; frame++) fight.step();
  show("imp", fight.get("Imp.age", imp), fight.get("Imp.hp", imp), fight.actors().length);
  fight.despawn(imp);
  const gone = throws(() => fight.despawn(imp));
  const unknown = throws(() => fight.get("nobody"));
  show("errors", gone, unknown);

  const snapshot = fight.snapshot();
  show("hash", fight.hash());
  fight.post("yield");
  show("end", fight.step(), fight.ending);
  fight.restore(snapshot);
  show("restored", fight.hash());
  fight.set("sabotage", [1]);
  const faults = throws(() => fight.step() && fight.step() && fight.step());
  show("fault", faults);

  for (const kernel of [undefined, "best", "simd128"]) {
    const played = await create({ standIns: true, kernel });
    played.startBot("hero");
    while (played.step()) played.events();
    show("bot", played.frame, played.ending, played.hash());
  }
}

main();
