// The editor of regex rules: a pack's, a card's or a preset's.

import { binder, negated } from "../forms/binding.js";
import { codeField } from "../forms/code.js";
import { choiceField, fields, flagField, numberField, setField, textField } from "../forms/fields.js";
import { listEditor } from "../forms/list-editor.js";
import { folded } from "../widgets/layout.js";
import { ruleTrial } from "./rule-trial.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {[unknown, string][]} */
const SOURCES = [
  [1, "Your messages"],
  [2, "Replies"],
  [5, "Lore"],
];

/** @type {[unknown, string][]} */
const PATTERN_MACROS = [
  [0, "Are left alone"],
  [1, "Are expanded"],
  [2, "Are expanded, as plain text"],
];

/** @type {() => string} An id for a new rule, module or script. `crypto.randomUUID` is missing on plain HTTP. */
export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);

/** @type {() => Dict} */
const blankRule = () => ({
  id: newId(),
  scriptName: "",
  findRegex: "",
  replaceString: "",
  trimStrings: [],
  placement: [2],
  disabled: false,
  markdownOnly: true,
  promptOnly: false,
});

/** @type {(rule: Dict, onEdit: () => void) => HTMLElement[]} */
function ruleForm(rule, onEdit) {
  const trial = ruleTrial(rule);
  const at = binder(rule, () => {
    onEdit();
    trial.update();
  });
  const trims = {
    get: () => (at("trimStrings").get() ?? []).join("\n"),
    set: (/** @type {string} */ text) => at("trimStrings").set(text.split("\n").filter(Boolean)),
  };
  return [
    fields(textField("Name", at("scriptName")), flagField("On", negated(at("disabled")))),
    codeField("Find", at("findRegex"), { syntax: "code", hint: "A JavaScript pattern, such as /hp: (\\d+)/g." }),
    codeField("Replace with", at("replaceString"), {
      syntax: "code",
      hint: "$1 is the first group, and {{match}} all of it.",
    }),
    trial.element,
    setField("It applies to", at("placement"), SOURCES),
    fields(
      flagField("Only to what is shown", at("markdownOnly")),
      flagField("Only to what the model reads", at("promptOnly"), {
        hint: "With neither, it changes the stored message.",
      }),
    ),
    folded("More settings", () => [
      fields(
        numberField("Least depth", at("minDepth"), { hint: "0 is the newest message." }),
        numberField("Greatest depth", at("maxDepth")),
        choiceField("Macros in the pattern", at("substituteRegex"), PATTERN_MACROS),
      ),
      codeField("Cut from each match", trims, { hint: "One text a line." }),
    ]),
  ];
}

/** @type {(stored: import("../forms/binding.js").Binding, editing: import("./kinds.js").Editing) => HTMLElement} */
export function rulesEditor(stored, { opened }) {
  /** @type {Dict[]} */
  const members = [stored.get() ?? []].flat();
  return listEditor({
    noun: "rule",
    members,
    opened,
    make: blankRule,
    onChange: () => stored.set(members),
    describe: (rule, index) => ({
      title: rule.scriptName || `Rule ${index + 1}`,
      detail: rule.findRegex,
      isOff: rule.disabled,
    }),
    edit: ruleForm,
  });
}
