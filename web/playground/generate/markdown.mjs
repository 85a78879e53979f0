// Turns the docs into HTML, with scripts in the editor's colours.
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { Marked } from "marked";
import { bossLanguage } from "../editor/colours.mjs";

/** @param {string} text */
export const escapeHtml = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** @param {string} script */
function colour(script) {
  let html = "";
  /** @type {(text: string, classes: string) => void} */
  const add = (text, classes) => {
    html += classes ? `<span class="${classes}">${escapeHtml(text)}</span>` : escapeHtml(text);
  };
  highlightCode(script, bossLanguage.parser.parse(script), classHighlighter, add, () => {
    html += "\n";
  });
  return html;
}

/** @param {string} line of a diff */
function colourChange(line) {
  const html = escapeHtml(line.slice(0, 1)) + colour(line.slice(1));
  const tag = { "+": "ins", "-": "del" }[line[0]];
  return tag ? `<${tag}>${html}</${tag}>` : html;
}

/**
 * @param {(href: string) => string} linkTo gives the attributes of a link, or "" for plain text
 */
export function makeMarkdown(linkTo) {
  return new Marked({
    renderer: {
      code({ text, lang }) {
        if (lang === "diff") return `<pre>${text.split("\n").map(colourChange).join("\n")}</pre>`;
        return `<pre>${lang === "boss" ? colour(text) : escapeHtml(text)}</pre>`;
      },
      // The docs link to a heading by the name that GitHub gives it.
      heading({ tokens, depth, text }) {
        const id = text.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-");
        return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>`;
      },
      link({ href, tokens }) {
        const [attributes, words] = [linkTo(href), this.parser.parseInline(tokens)];
        return attributes ? `<a ${attributes}>${words}</a>` : words;
      },
    },
  });
}
