// The dialog that lists the examples.
import { make } from "../pane/dom.mjs";
import { showDialog } from "./dialogs.mjs";
import { listExamples } from "./site.mjs";

/** @import { Example } from "./site.mjs" */

/** @param {Example} example */
function cardOf({ id, title, about, picture }) {
  return make(
    "a",
    { className: "card", href: `#example=${id}` },
    picture && make("img", { loading: "lazy", alt: "", src: picture }),
    make("strong", {}, title),
    make("span", { className: "hint" }, about),
  );
}

export async function showGallery() {
  const examples = await listExamples();
  const sections = [...new Set(examples.map(({ group }) => group))].flatMap((name) => {
    const cards = examples.filter(({ group }) => group === name).map(cardOf);
    return [make("h3", {}, name), make("div", { className: "cards" }, ...cards)];
  });
  const dialog = showDialog("Examples", "gallery", ...sections);
  for (const card of dialog.querySelectorAll("a")) card.onclick = () => dialog.close();
}
