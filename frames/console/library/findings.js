// Likely mistakes in a file, each with its place.

import { h } from "../../common/dom.js";
import { sentence } from "../widgets/format.js";
import { bullets } from "../widgets/layout.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {(findings: Dict[], goTo?: (finding: Dict) => void) => HTMLElement} */
export function findingsList(findings, goTo) {
  const line = (/** @type {Dict} */ finding) => {
    const place = [finding.place, finding.line && `line ${finding.line}`].filter(Boolean).join(", ");
    const link = goTo
      ? h("button", { type: "button", class: "link", onclick: () => goTo(finding) }, place)
      : h("strong", {}, place);
    return [link, h("div", {}, sentence(finding.message))];
  };
  return bullets(findings.map(line));
}

/** @type {(report: Dict) => string[]} Its warnings, less those that its findings already say. */
export const otherWarnings = ({ warnings = [], findings = [] }) =>
  warnings.filter(
    (/** @type {string} */ text) => !findings.some((/** @type {Dict} */ { message }) => text.includes(message)),
  );
