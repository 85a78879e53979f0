// A game written against this release's npm package. It uses what the release adds to the wrapper,
// and the options of `play --web`.
// usage: node npm.mjs

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Fight, fromAngle, fromNum, toNum } from "bosskit";

const show = (what, ...values) => console.log(what, JSON.stringify(values));
const exported = (name) => readFileSync(createRequire(`${process.cwd()}/`).resolve(name));

async function useRuntime() {
  show("package", JSON.parse(exported("bosskit/package.json")).name);
  show("numbers", toNum(1.5), fromNum(-16384), fromAngle(0));
  const runtime = new WebAssembly.Module(exported("bosskit/bosskit.wasm"));
  const fight = await Fight.create(runtime, readFileSync("knight.bki"), { seed: 5 });
  const step = () => {
    fight.step();
    for (const { name, call } of fight.events()) show(name, call);
  };
  step();
  fight.endCall("swing.done", 1, [1]);
  step();
  fight.endCall("swing.done", 1, [1], fight.actors("Knight")[0]);
  fight.post("stagger");
  step();
  for (let blow = 0; blow < 2; blow++) fight.post("hit", [50, 0, 0]);
  step();
  fight.endCall("bow.done", 3);
  step();
  show("end", fight.get("landed")[0], fight.frame, fight.ending, fight.hash());
}

async function play(...options) {
  const server = spawn("node_modules/.bin/bosskit", ["play", "knight.boss", ...options]);
  const closed = once(server, "close");
  let printed = "";
  for await (const piece of server.stdout) {
    printed += piece;
    if (/http:\S+\s/.test(printed)) break;
  }
  const [address] = /http:\S+/.exec(printed) || [];
  show("page", address && (await fetch(address)).status);
  server.kill();
  await closed;
}

async function main() {
  await useRuntime();
  await play("--web", "--port", "0", "--bot", "hero", "--seed", "5", "--set", "rank=4");
  await play("--replay", "knight.replay", "--frame", "9", "--paused", "--speed", "0.5");
}

main();
