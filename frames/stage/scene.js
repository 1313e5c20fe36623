// The pictures around the story: whoever is speaking, and the place.

import { find } from "../common/dom.js";
import { play } from "./play.js";
import { portraitUrl, speakerOf } from "./speakers.js";
import { base, story } from "./story.js";

/** @type {import("./schemas.d.ts").View | undefined} */
let shownView;
/** @type {string | null | undefined} */
let shownSpeaker;

/**
 * Returns the asset that the state or the newest reply names, or else the default one.
 * @param {string[]} kinds
 * @returns {string | undefined}
 */
function pictureOf(kinds) {
  const { assets, messages, variables } = story.view;
  const reply = messages.findLast(({ role }) => role === "assistant")?.text ?? "";
  const scene = `${JSON.stringify(variables.message.stat_data ?? "")} ${reply}`.toLowerCase();
  const own = assets.filter(({ kind }) => kinds.includes(kind));
  const mention = (/** @type {{name: string}} */ { name }) =>
    name.length > 1 && name !== "main" ? scene.lastIndexOf(name.toLowerCase()) : -1;
  const [named] = own.filter((asset) => mention(asset) >= 0).sort((a, b) => mention(b) - mention(a));
  const chosen = named ?? own.find(({ name }) => ["main", "neutral", "default"].includes(name)) ?? own[0];
  return chosen && `${base}/images/${assets.indexOf(chosen)}`;
}

/** Returns the character's expression or portrait. In a group it is that of the latest speaker who has one. */
function figure() {
  const { members, messages } = story.view;
  if (members.length === 0) return pictureOf(["emotion", "expression"]) ?? portraitUrl(speakerOf(null));
  const spoken = messages.filter(({ role }) => role === "assistant").map(({ name }) => name);
  const names = [members.find(({ portrait }) => portrait)?.name, ...spoken, play.draft?.speaker];
  const latest = names.findLast((name) => name && speakerOf(name).portrait);
  return latest ? portraitUrl(speakerOf(latest)) : undefined;
}

/** @type {(selector: string, source: string | undefined) => void} */
function show(selector, source) {
  /** @type {HTMLImageElement} */
  const image = find(selector);
  image.hidden = !source;
  if (source && image.getAttribute("src") !== source) image.src = source;
}

function showScene() {
  if (!story.view || (story.view === shownView && play.draft?.speaker === shownSpeaker)) return;
  shownView = story.view;
  shownSpeaker = play.draft?.speaker;
  const portrait = figure();
  const place = pictureOf(["background"]);
  show("#portrait", portrait);
  show("#likeness", portrait);
  show("#backdrop", place ?? portrait);
  document.body.classList.toggle("has-portrait", Boolean(portrait));
  document.body.classList.toggle("has-place", Boolean(place));
}

play.addEventListener("change", showScene);
