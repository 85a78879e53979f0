// What the editor of every file has: its gutters, keys and habits.
import {
  acceptCompletion, closeBrackets, closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching, indentOnInput, indentUnit, syntaxHighlighting,
} from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import {
  EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers, tooltips,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { findingMarks } from "./marks.mjs";

const A_DAY_MS = 24 * 60 * 60 * 1000;

/**
 * Tab indents only once the user has clicked or typed in the editor. So someone who is tabbing
 * through the page passes by, and changes nothing. Escape, then Tab, always leaves.
 */
const tabPassesThrough = EditorView.domEventHandlers({
  // Any other key ends this mode before its time is up.
  focus: (_, view) => view.setTabFocusMode(A_DAY_MS),
  click: (_, view) => view.setTabFocusMode(false),
});

export const basics = [
  lineNumbers(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  EditorView.lineWrapping,
  history(),
  indentUnit.of("  "),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  search({ top: true }),
  syntaxHighlighting(classHighlighter),
  tooltips({ position: "fixed" }),
  findingMarks,
  tabPassesThrough,
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...searchKeymap,
    ...historyKeymap,
    ...lintKeymap,
    // Every edit is saved already, and the browser would offer to save the page.
    { key: "Mod-s", run: () => true },
    { key: "Tab", run: acceptCompletion },
    indentWithTab,
  ]),
];
