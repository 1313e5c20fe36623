// What surrounds the story: title, pictures and state.

import { fill, find, h, stateView } from "../common/dom.js";
import { base, story } from "./story.js";

/**
 * The asset that the state or the newest reply names, or else the default one.
 * @param {string[]} kinds
 * @returns {string | undefined}
 */
function pictureOf(kinds) {
  const { assets, messages, variables } = story.view;
  const scene =
    `${JSON.stringify(variables.message.stat_data ?? "")} ${messages.findLast(({ role }) => role === "assistant")?.text}`.toLowerCase();
  const own = assets.filter(({ kind }) => kinds.includes(kind));
  const mention = (/** @type {{name: string}} */ { name }) =>
    name.length > 1 && name !== "main" ? scene.lastIndexOf(name.toLowerCase()) : -1;
  const [named] = own.filter((asset) => mention(asset) >= 0).sort((a, b) => mention(b) - mention(a));
  const chosen = named ?? own.find(({ name }) => ["main", "neutral", "default"].includes(name)) ?? own[0];
  return chosen && `${base}/images/${assets.indexOf(chosen)}`;
}

/** @type {(image: HTMLImageElement, source: string | undefined) => void} */
function show(image, source) {
  image.hidden = !source;
  if (source && image.getAttribute("src") !== source) image.src = source;
}

/** Shows the view's title, pictures and state. */
export function updateSide() {
  const { title, hasPortrait, variables } = story.view;
  document.title = title;
  find("#title").textContent = title;
  const portrait = hasPortrait ? `${base}/images/portrait` : undefined;
  const background = pictureOf(["background"]);
  show(find("#emotion"), pictureOf(["emotion", "expression"]) ?? portrait);
  find("main").style.backgroundImage = background ? `url("${background}")` : "";
  const state = variables.message.stat_data;
  fill(
    find("#state"),
    h("h2", {}, "State"),
    state ? stateView(state) : h("span", { class: "muted" }, "This story keeps no game state."),
  );
}

find("#toggle").onclick = () => {
  const isOpen = find("#side").classList.toggle("open");
  find("#toggle").ariaExpanded = String(isOpen);
};
