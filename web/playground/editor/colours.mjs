// Colours and indents a script for CodeMirror, by the TextMate grammar that other editors use.
import { StreamLanguage } from "@codemirror/language";
import grammar from "../../../editors/textmate/boss.tmLanguage.json" with { type: "json" };

/** @import { StringStream } from "@codemirror/language" */

/** @typedef {{inComment: boolean, afterFn: boolean, depth: number}} Context */

/** CodeMirror's name for each of the grammar's scopes, by how the scope starts. */
const TOKENS = Object.entries({
  "comment": "comment",
  "constant.numeric": "number",
  "constant.language": "atom",
  "keyword": "keyword",
  "support.type": "typeName",
  "entity.name.type": "typeName",
  "entity.name.function": "labelName",
});

const RULES = grammar.patterns.flatMap(({ name, match }) => {
  const token = TOKENS.find(([scope]) => name?.startsWith(scope))?.[1];
  return match && token ? { token, pattern: new RegExp(match, "y") } : [];
});

/**
 * @param {StringStream} stream
 * @param {Context} context
 */
function token(stream, context) {
  if (context.inComment || stream.match("/*")) {
    context.inComment = !stream.match(/^.*?\*\//);
    if (context.inComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.eatSpace()) return null;
  if (stream.match(/^"(\\.|[^"\\])*"?/)) return "string";
  const { afterFn } = context;
  context.afterFn = Boolean(stream.match(/^(act|fn)\b/, false));
  if (afterFn && stream.match(/^\w+/)) return "labelName";
  for (const { token, pattern } of RULES) {
    pattern.lastIndex = stream.pos;
    if (!pattern.test(stream.string)) continue;
    stream.pos = pattern.lastIndex;
    return token;
  }
  if (stream.match(/^[{([]/)) context.depth++;
  else if (stream.match(/^[})\]]/)) context.depth = Math.max(context.depth - 1, 0);
  else if (!stream.match(/^\w+/)) stream.next();
  return null;
}

export const bossLanguage = StreamLanguage.define({
  name: "boss",
  startState: () => ({ inComment: false, afterFn: false, depth: 0 }),
  token,
  indent: ({ depth }, line, { unit }) => Math.max(depth - Number(/^[})\]]/.test(line)), 0) * unit,
  languageData: {
    commentTokens: { line: "//", block: { open: "/*", close: "*/" } },
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
    indentOnInput: /^\s*[})\]]$/,
  },
});
