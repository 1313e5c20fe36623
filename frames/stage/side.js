// What surrounds the story: title, pictures, state, and what is waiting for approval.

import { fill, find, h, stateView } from "../common/dom.js";
import { base, story } from "./story.js";

const MAX_BLOCKED = 64;
/** @type {Map<string, {script?: string, name: string, resourceClass: string, origin: string}>} */
const blocked = new Map();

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

export function updateSide() {
  const { title, hasPortrait, variables } = story.view;
  document.title = find("#title").textContent = title;
  const [portrait, background] = [hasPortrait ? `${base}/images/portrait` : undefined, pictureOf(["background"])];
  show(find("#portrait"), portrait);
  show(find("#emotion"), pictureOf(["emotion", "expression"]) ?? portrait);
  find("main").style.backgroundImage = background ? `url("${background}")` : "";
  const state = variables.message.stat_data;
  fill(
    find("#state"),
    h("h2", {}, "State"),
    state ? stateView(state) : h("span", { class: "muted" }, "This story keeps no game state."),
  );
  updateRequests();
}

function updateRequests() {
  for (const [key, { script, resourceClass, origin }] of blocked) {
    const policy = script ? story.view.scripts.find(({ key }) => key === script)?.policy : story.view.policy;
    if (!policy || policy.isCompatibilityMode || policy.origins[resourceClass].includes(origin)) blocked.delete(key);
  }
  const items = [...blocked.values()].map(({ name, resourceClass, origin }) =>
    h("li", {}, h("code", {}, origin), ` ${resourceClass}, for ${name}`),
  );
  const advice = h(
    "p",
    { class: "muted" },
    "These were blocked. Approve them in the console, under Library, on the card's page.",
  );
  fill(find("#requests"), h("h2", {}, "Waiting for approval"), advice, h("ul", {}, items));
  find("#requests").hidden = items.length === 0;
  find("#toggle").classList.toggle("wants-attention", items.length > 0);
}

/**
 * @param {import("./frames.js").Plan} plan
 * @param {string} resourceClass
 * @param {string} origin
 */
export async function noteBlocked({ script, name }, resourceClass, origin) {
  const key = JSON.stringify([script, resourceClass, origin]);
  const isForNothing = script && ["script", "connect"].includes(resourceClass);
  if (isForNothing || blocked.has(key) || blocked.size >= MAX_BLOCKED || new URL(origin).origin !== origin) return;
  await story.write("blocked", { script, class: resourceClass, origin });
  blocked.set(key, { script, name: script ? name : "the card", resourceClass, origin });
  updateRequests();
}

/** @returns {Promise<string | undefined>} The portrait as a data URL, since a frame must not learn its address. */
export async function portraitData() {
  if (!story.view.hasPortrait) return undefined;
  const reader = new FileReader();
  reader.readAsDataURL(await (await fetch(`${base}/images/portrait`)).blob());
  return new Promise((resolve) => (reader.onloadend = () => resolve(String(reader.result))));
}

find("#toggle").onclick = () =>
  find("#toggle").setAttribute("aria-expanded", String(find("#side").classList.toggle("open")));
