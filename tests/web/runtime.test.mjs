// What `make web` builds, the runtime alone with web/bosskit.mjs, in Chromium.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, native, openPage, serve } from "./harness.mjs";

test("bosskit.mjs plays the Cheese to the native hash", async (t) => {
  const page = await openPage(t, `${await serve({ "/": join(BUILD, "web") })}blank`);
  const hash = await page.evaluate(async () => {
    const { Fight } = await import("/bosskit.mjs");
    const runtime = await WebAssembly.compileStreaming(fetch("/bosskit.wasm"));
    const image = await (await fetch("/cheese.bki")).arrayBuffer();
    const fight = await Fight.create(runtime, image, { seed: 1 });
    fight.startBot("hero");
    while (fight.step()) continue;
    return fight.hash();
  });
  const words = ["run", "examples/cheese/cheese.boss", "--bot", "hero", "--seed", "1", "--hash"];
  assert.equal(hash, native(words).stdout.trim().split("\n").pop());
});
