// A page with a Player on it, and nothing else, for the tests of web/player.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { BUILD, ROOT, openPage, serve } from "./harness.mjs";

const site = await serve({ "/": ROOT, "/tools/": join(BUILD, "wasm/tools") });

/**
 * Opens the page, whose `player` is in the element #box. `call` runs one of its methods, and `open`
 * also takes a `folder` of the checkout, whose files are then fetched.
 */
export async function openPlayer(t, options = {}) {
  const page = await openPage(t, `${site}blank`);
  await page.evaluate(async (settings) => {
    const { Player } = await import("/web/player/player.mjs");
    document.body.innerHTML = '<div id="box" tabindex="0" style="width: 320px; height: 240px">';
    window.player = new Player(document.querySelector("#box"), settings);
  }, { assets: "/tools/", patience: 600, ...options });

  const call = (name, ...values) =>
    page.evaluate(([method, given]) => window.player[method](...given), [name, values]);
  const read = (name) => page.evaluate((property) => window.player[property], name);

  function open({ folder, ...opening }) {
    const paths = !folder ? [] : readdirSync(join(ROOT, folder), { recursive: true })
      .filter((path) => statSync(join(ROOT, folder, path)).isFile());
    return page.evaluate(([top, names, how]) => {
      const files = names.map((path) => [path, new URL(`/${top}/${path}`, location.href)]);
      return window.player.open({ ...how, files: { ...Object.fromEntries(files), ...how.files } });
    }, [folder, paths, { main: "fight.boss", paused: true, ...opening }]);
  }

  /** Waits until a function of the player's state gives true. It runs in the page. */
  const until = (condition) => page.waitForFunction(`(${condition})(window.player.state)`);
  return { page, call, read, open, until, state: () => read("state") };
}
