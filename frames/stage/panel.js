// One section of a message on the page, and under it the reason if it does not work.

import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { Frame, parentPage } from "./frame.js";
import { loadingSign } from "./loading.js";
import { problemOf } from "./problems.js";

/** @import { Section } from "./schemas.d.ts" */

/** @type {(section: Section) => boolean} Only a frame has the card's grants, so prose with a picture gets one too. */
export const needsFrame = ({ kind, html }) => kind !== "prose" || html.includes("<img");

/**
 * Returns why a frame was refused an address, and what can be done about it.
 * @param {unknown} url
 */
function blockedAdvice(url) {
  const { origin, protocol } = new URL(String(url));
  return t(protocol === "https:" ? "story-panel-needs-approval" : "story-panel-needs-https", { origin });
}

/**
 * Puts a section on the page.
 * @param {Section} section
 * @param {Omit<import("./frame.js").Plan, "kind" | "html">} plan
 * @returns {{element: HTMLElement, frame?: Frame}}
 */
export function mountSection({ kind, html }, plan) {
  if (!needsFrame({ kind, html })) {
    // The proxy has sanitised it, and the page's own policy allows no inline code.
    const element = h("div", { class: "prose", innerHTML: html });
    for (const link of element.querySelectorAll("a")) link.target = "_blank";
    return { element };
  }
  const failure = h("p", { class: "problem error", role: "status", hidden: true });
  const advice = h("p");
  const blocked = h("details", { class: "problem", hidden: true }, h("summary", {}, t("story-panel-blocked")), advice);
  const blank = h("p", { class: "blank" }, t("story-panel-blank"));
  /** @type {import("./frame.js").Handlers} */
  const handlers = {
    lifecycle(_, report) {
      const problem = problemOf(report);
      if (problem) failure.textContent = t("story-panel-failed", { problem });
      // One that starts late has not failed after all.
      failure.hidden = !problem && !frame.element.dataset.failed;
    },
    blocked(_, details, hasGesture) {
      advice.textContent = blockedAdvice(details.url);
      blocked.hidden = false;
      return parentPage.handlers.blocked?.(frame, details, hasGesture);
    },
  };
  const frame = new Frame({ ...plan, kind: kind === "frontend" ? kind : "styled", html, handlers });
  return { element: h("div", { class: "section" }, frame.element, loadingSign(), blank, failure, blocked), frame };
}

/**
 * A picture as a data URL, since a frame must not learn its address.
 * @param {string} url
 * @returns {Promise<string | undefined>} Undefined if there is no such picture.
 */
export async function pictureData(url) {
  const response = await fetch(url);
  if (!response.ok) return undefined;
  const reader = new FileReader();
  reader.readAsDataURL(await response.blob());
  return new Promise((resolve) => reader.addEventListener("loadend", () => resolve(String(reader.result))));
}

/** @type {(sections: Section[]) => boolean} Whether they have a place for the character's portrait. */
export const wantsPortrait = (sections) => sections.some(({ html }) => html.includes("char_avatar"));
