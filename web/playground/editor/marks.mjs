// Marks the lines at which Check, Dodge or Test found something, until the next edit.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { make, withCode } from "../../pane/dom.mjs";

/** @import { Text } from "@codemirror/state" */
/** @import { Finding } from "../../tools/client.mjs" */

class Message extends WidgetType {
  /** @param {Finding} finding */
  constructor(finding) {
    super();
    this.finding = finding;
  }

  toDOM() {
    const { severity, message } = this.finding;
    return make("div", { className: `finding-message ${severity}` }, ...withCode(message));
  }
}

/**
 * @param {Text} doc
 * @param {number} number from 1; one outside the text gives the nearest line
 */
export const lineOf = (doc, number) => doc.line(Math.min(Math.max(number, 1), doc.lines));

/** @type {import("@codemirror/state").StateEffectType<Finding[]>} */
export const setFindings = StateEffect.define();

export const findingMarks = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const findings = effects.find((effect) => effect.is(setFindings))?.value;
    if (!findings) return docChanged ? Decoration.none : marks;
    const ranges = findings.flatMap((/** @type {Finding} */ finding) => {
      const { from, to } = lineOf(newDoc, finding.line);
      return [
        Decoration.line({ class: `finding-line ${finding.severity}` }).range(from),
        Decoration.widget({ widget: new Message(finding), block: true, side: 1 }).range(to),
      ];
    });
    return Decoration.set(ranges, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});
