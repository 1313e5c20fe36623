// Checks a page with axe-core.

import assert from "node:assert/strict";
import axe from "axe-core";

const WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

/** Runs in the page. What is inside a card's frame is its author's. */
async function findViolations(tags) {
  const ending = document.getAnimations().filter(({ effect }) => effect.getComputedTiming().endTime < Infinity);
  for (const animation of ending) animation.finish();
  const options = { runOnly: tags, iframes: false, preload: false, resultTypes: ["violations"] };
  const { violations } = await globalThis.axe.run(document, options);
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

/** Fails if the page as it stands breaks a rule of WCAG 2 A or AA, in the light or the dark scheme. */
export async function assertAccessible(page) {
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  const wasDark = await page.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches);
  for (const colorScheme of wasDark ? ["light", "dark"] : ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await page.evaluate(findViolations, WCAG_AA), []);
  }
}
