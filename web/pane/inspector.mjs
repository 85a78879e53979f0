// Lists each actor with the lines that it waits on and its variables, then the bullets.
import { make, nameOfPlace, setText } from "./dom.mjs";

/** @import { Player } from "../player/player.mjs" */
/** @import { Inspection, Place, Variable, Wait } from "../player/types.mjs" */

/** @typedef {{kind: string, name: string, value: string, place?: Place}} Line */

const REFRESH_MS = 200;

/** @type {(variable: Variable) => Line} */
const lineOfVariable = ({ name, value, input }) => ({ kind: input ? "input" : "", name, value });

/** @type {(name: string, value?: string) => Line} */
const heading = (name, value = "") => ({ kind: "heading", name, value });

/** @type {(wait: Wait) => Line[]} */
const linesOfWait = ({ name, place, statement, time, stuck }) => [
  { kind: stuck ? "track stuck" : "track", name, value: nameOfPlace(place), place },
  { kind: stuck ? "wait stuck" : "wait", name: statement, value: time },
];

/**
 * @param {Inspection} inspection
 * @returns {Generator<Line[]>}
 */
function* groupsOf({ actors, moreActors, variables, bullets }) {
  for (const actor of actors.toSorted((a, b) => Number(a.standard) - Number(b.standard))) {
    const title = heading(actor.kind, `#${actor.number}`);
    yield [title, ...actor.waits.flatMap(linesOfWait), ...actor.variables.map(lineOfVariable)];
  }
  if (moreActors > 0) yield [heading(`${moreActors} more actors`)];
  if (variables.length > 0) yield [heading("Variables"), ...variables.map(lineOfVariable)];
  const counts = bullets.map(({ kind, count, dropped }) => {
    return { kind: "", name: kind, value: dropped ? `${count}, ${dropped} dropped` : `${count}` };
  });
  if (counts.length > 0) yield [heading("Bullets"), ...counts];
}

/**
 * Gives an element a child for each item. Children are rewritten rather than replaced, so that the
 * focus and a click survive a refresh.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items
 * @param {(child: Element, item: Item) => void} write
 */
function rewrite(parent, items, write) {
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
  items.forEach((item, i) => write(parent.children[i] ?? parent.appendChild(make("div")), item));
}

/**
 * @param {Player} player
 * @param {(place: Place) => void} [onPlace]
 */
export function makeInspector(player, onPlace) {
  const element = make("div", { className: "inspector" });

  /** @type {(row: Element, line: Line) => void} */
  function writeLine(row, { kind, name, value, place }) {
    const tag = place && onPlace ? "button" : "span";
    if (row.children[1]?.localName !== tag) row.replaceChildren(make("span"), make(tag));
    const [left, right] = /** @type {HTMLElement[]} */ ([...row.children]);
    row.className = kind;
    setText(left, (left.title = name));
    setText(right, (right.title = value));
    right.onclick = () => place && onPlace?.(place);
  }

  async function refresh() {
    if (element.offsetParent && !document.hidden) {
      const groups = [...groupsOf(await player.inspect())];
      rewrite(element, groups, (group, lines) => rewrite(group, lines, writeLine));
    }
    setTimeout(refresh, REFRESH_MS);
  }
  refresh();
  return element;
}
