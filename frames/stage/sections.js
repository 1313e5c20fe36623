// A message's sections as they are read on the stage: in one type, with dialogue set off, also inside a frame.

import { h } from "../common/dom.js";
import { markDialogue } from "./dialogue.js";
import { inertProse } from "./markdown.js";
import { mountSection, needsFrame } from "./panel.js";
import { gatherParagraphs } from "./paragraphs.js";

/** Returns the page's look for the paragraphs in a frame. The card's own styles win over it. */
function readingStyle() {
  const page = getComputedStyle(document.documentElement);
  const [font, gap, speech] = ["--reading-font", "--paragraph-gap", "--dialogue"].map((name) =>
    page.getPropertyValue(name),
  );
  return `<style>
    :where(body > :is(p, ul, ol, blockquote)) { font: ${font}; margin-block: 0 ${gap}; }
    :where(body > p:nth-last-child(2)) { margin-bottom: 0; }
    :where(.dialogue) { color: ${speech}; }
  </style>`;
}

/** @type {typeof mountSection} Puts a section on the page. A frame's paragraphs can be read while it starts. */
export function mountForReading(section, plan) {
  if (section.kind === "frontend") return mountSection(section, plan);
  if (!needsFrame(section)) {
    const mounted = mountSection(section, plan);
    gatherParagraphs(mounted.element);
    markDialogue(mounted.element);
    return mounted;
  }
  // What a template holds runs and loads nothing.
  const template = h("template", { innerHTML: section.html });
  // The card's own elements have colours of their own, so only Markdown's paragraphs are touched.
  const paragraphs = [...template.content.children].filter((child) => child.matches("p:not([class], [style], [id])"));
  const standIn = h(
    "div",
    { class: "prose while-loading" },
    inertProse(paragraphs.map((each) => each.outerHTML).join("")),
  );
  for (const paragraph of paragraphs) markDialogue(paragraph);
  const mounted = mountSection({ ...section, html: template.innerHTML + readingStyle() }, plan);
  if (standIn.textContent?.trim()) mounted.frame?.element.after(standIn);
  return mounted;
}
