// Making a double click count once.
//
// Both clicks reach the card, which may well be counting them. But only one of them plays a turn or asks a question.

/** @typedef {{series: {leader?: Click}}} Click One of the clicks that came in quick succession. */

/** What a series of clicks does once. */
const ONCE = ["send", "createMessages", "trigger", "chooseGreeting", "popup", "openWindow", "generate", "models"];

/** @type {Click["series"]} */
let series = {};

/**
 * Returns a new click.
 * @param {number} count Its place in its series, as the browser counts. A key gives 0.
 * @returns {Click}
 */
export function nextClick(count) {
  if (!(count > 1)) series = {};
  return { series };
}

/** @type {(click: Click | undefined, action: string) => boolean} Returns whether another click has seen to this. */
export function isEcho(click, action) {
  if (!click) return false;
  if (ONCE.includes(action)) click.series.leader ??= click;
  // Once a line has been sent, it would be left in the input box.
  const isSingle = ONCE.includes(action) || action === "setInput";
  return isSingle && (click.series.leader ?? click) !== click;
}
