// The size of each turn's prompt, and how much of it was cached.

import { h } from "../../common/dom.js";
import { panel } from "../widgets/layout.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

const BYTES_PER_TOKEN = 4;

/**
 * Where the provider reports no cached tokens, the share that repeats the last request stands in.
 * @param {Dict[]} turns Consecutive ones.
 * @param {number} turnCount How many the Session has.
 * @param {(node: number) => void} choose
 */
export function chart(turns, turnCount, choose) {
  const sizes = turns.map(
    ({ usage, prompt_bytes: bytes }) => usage.prompt_tokens ?? Math.round(bytes / BYTES_PER_TOKEN),
  );
  const tallest = Math.max(1, ...sizes);
  const bars = turns.map(({ number, node, usage, repeated_share: share }, index) => {
    const isEstimated = usage.cached_tokens === null;
    const size = sizes[index];
    const cached = Math.min(size, usage.cached_tokens ?? Math.round(size * share));
    const title = `Turn ${number}: ${isEstimated ? "about " : ""}${cached} of ${size} tokens cached`;
    // The Turn menu is the keyboard's way to the same place.
    const properties = { title, ariaLabel: title, tabIndex: -1, onclick: () => choose(node) };
    const bar = h("button", { ...properties, class: isEstimated ? "estimated" : "" });
    bar.style.height = `${(100 * size) / tallest}%`;
    bar.style.setProperty("--cached", `${(100 * cached) / size}%`);
    return bar;
  });
  return panel(
    turns.length < turnCount
      ? `Tokens sent in turns ${turns[0].number} to ${turns.at(-1)?.number}`
      : "Tokens sent in each turn",
    h(
      "div",
      { class: "row muted" },
      h("span", { class: "key cached" }, "from the cache"),
      h("span", { class: "key fresh" }, "at full price"),
      turns.some(({ usage }) => usage.cached_tokens === null) &&
        "Pale bars are estimates: the provider gave no figure.",
    ),
    h("div", { class: "chart" }, bars),
  );
}
