// Beside an editor: the findings, and what the unsaved document does to a sample line.

import { fill, h } from "../../common/dom.js";
import { labelled } from "../forms/fields.js";
import { lorePanel } from "../inspector/lore.js";
import { pieceNamer } from "../inspector/pieces.js";
import { problemsPanel } from "../inspector/problems.js";
import { promptView } from "../inspector/prompt.js";
import { findingsList } from "../library/findings.js";
import { api } from "../shell/api.js";
import { sentence } from "../widgets/format.js";
import { whenSettled } from "../widgets/latest.js";
import { note, panel, stack } from "../widgets/layout.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

const PAUSE_MS = 500;

/**
 * @param {() => {document: unknown, item?: string}} subject
 * @param {(finding: Dict) => void} goTo
 */
export function trialPane(subject, goTo) {
  const findings = h("div", { ariaLive: "polite" });
  const outcome = h("div", { class: "stack" });
  const line = h("input", { value: "Hello.", oninput: () => update() });

  /** @param {Dict} trial */
  function show(trial) {
    const nameOf = pieceNamer(trial);
    const scrolled = outcome.querySelector(".scrolls")?.scrollTop ?? 0;
    fill(
      findings,
      trial.findings.length > 0 ? findingsList(trial.findings, goTo) : note("No likely mistake was found."),
    );
    fill(
      outcome,
      problemsPanel(trial.problems, nameOf),
      lorePanel(trial),
      panel("What the model would read", promptView(trial.prompt, nameOf)),
    );
    outcome.querySelector(".scrolls")?.scrollTo(0, scrolled);
  }

  /** @param {Error} error */
  function fail(error) {
    fill(findings, h("p", { class: "error" }, sentence(error.message)));
    fill(outcome);
  }

  const load = () => api("trial", { json: { ...subject(), line: line.value } });
  const update = whenSettled(load, { show, fail, pauseMs: PAUSE_MS });
  load().then(show, fail);
  const element = stack(
    panel("Findings", findings),
    panel(
      "Try it",
      labelled("Sample line", line, "It follows the greeting. Nothing is saved, and no model is called."),
    ),
    outcome,
  );
  return { element, update };
}
