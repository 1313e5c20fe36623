// What one regex rule does to a sample text.

import { fill, h } from "../../common/dom.js";
import { labelled } from "../forms/fields.js";
import { api } from "../shell/api.js";
import { count, sentence } from "../widgets/format.js";
import { whenSettled } from "../widgets/latest.js";
import { note } from "../widgets/layout.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @param {Dict} rule */
export function ruleTrial(rule) {
  const result = h("div", { role: "status" });
  const text = h("textarea", { rows: 2, oninput: () => update() });
  const fail = (/** @type {{message: string}} */ { message }) =>
    fill(result, h("p", { class: "error" }, sentence(message)));
  const show = (/** @type {Dict} */ { output, matches, problem }) => {
    if (problem) fail({ message: problem.detail ?? problem });
    else if (!text.value) fill(result);
    else if (!matches) fill(result, note("The rule does not match this text."));
    else
      fill(
        result,
        note(`${count(Number(matches), "match", "matches")}. The result:`),
        h("pre", { class: "text" }, output),
      );
  };
  const update = whenSettled(() => api("trial/rule", { json: { rule, text: text.value } }), {
    show,
    fail,
    pauseMs: 250,
  });
  return { element: h("div", { class: "sunken" }, labelled("Try the rule on this text", text), result), update };
}
