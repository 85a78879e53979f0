// `bosskit dap`, driven by the protocol's own test client.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { DebugClient } from "@vscode/debugadapter-testsupport";

const program = resolve("golem.boss");

async function session(test) {
  const client = new DebugClient("bosskit", "dap", "bosskit");
  client.defaultTimeout = 60000;
  await client.start();
  try {
    await test(client);
  } finally {
    await client.stop();
  }
}

async function stopAfter(client, request, reason, line) {
  const [, trace] = await Promise.all([request(), client.assertStoppedLocation(reason, { line })]);
  return trace.body.stackFrames;
}

async function evaluate(client, expression) {
  return (await client.evaluateRequest({ expression })).body.result;
}

await session(async (client) => {
  await client.hitBreakpoint({ program, bot: "hero" }, { path: program, line: 33 });
  const threadId = (await client.threadsRequest()).body.threads[0].id;
  await client.setBreakpointsRequest({
    source: { path: program },
    breakpoints: [{ line: 33, condition: "ways == 16 and i == 3" }],
  });
  await stopAfter(client, () => client.continueRequest({ threadId }), "breakpoint", 33);
  assert.equal(await evaluate(client, "hp"), "8");
  await stopAfter(client, () => client.stepBackRequest({ threadId: 0 }), "step", 33);
  assert.equal(await evaluate(client, "i"), "2");
});

await session(async (client) => {
  const check = spawnSync("bosskit", ["check", program, "--record", "stuck.replay"]);
  assert.equal(check.status, 1);
  const launch = () => Promise.all([
    client.configurationSequence(),
    client.launch({ program, replay: "stuck.replay" }),
  ]);
  await stopAfter(client, launch, "entry", 24);
  const { dataId } = (await client.dataBreakpointInfoRequest({ name: "shielded" })).body;
  await client.setDataBreakpointsRequest({ breakpoints: [{ dataId }] });
  const back = () => client.reverseContinueRequest({ threadId: 1 });
  const [writer] = await stopAfter(client, back, "data breakpoint", 4);
  assert.equal(writer.source.path, resolve("acts/guard.boss"));
});

// With nobody to hit it, the fight goes on until it is paused.
await session(async (client) => {
  await Promise.all([client.configurationSequence(), client.launch({ program, frames: 2e9 })]);
  const [, stopped] = await Promise.all([
    client.pauseRequest({ threadId: 1 }),
    client.waitForEvent("stopped"),
  ]);
  assert.equal(stopped.body.reason, "pause");
});

await session((client) => Promise.all([
  client.configurationSequence(),
  client.launch({ program, bot: "hero" }),
  client.waitForEvent("terminated"),
]));
