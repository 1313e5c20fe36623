// Who speaks in the story, and their pictures.

import { h } from "../common/dom.js";
import { base, story } from "./story.js";

/** @typedef {{name: string, portrait?: string | null}} Speaker `portrait` says which of the `images` shows them. */

/** @type {(name: string | null | undefined) => Speaker} Returns a member of the group or, with no name, the character. */
export function speakerOf(name) {
  const { members, setting, hasPortrait } = story.view;
  if (name) return members.find((member) => member.name === name) ?? { name };
  return { name: setting.character, portrait: hasPortrait ? "portrait" : undefined };
}

/** @type {(message: import("./schemas.d.ts").StagedMessage) => Speaker} */
export const authorOf = (message) =>
  message.role === "assistant" && story.view.members.length > 0 ? speakerOf(message.name) : message;

/** @type {(speaker: Speaker) => string | undefined} */
export const portraitUrl = ({ portrait }) => (portrait ? `${base}/images/${portrait}` : undefined);

/** @type {(speaker: Speaker) => HTMLElement} Returns a small portrait, or an initial on a colour of the name's own. */
export function avatar(speaker) {
  const source = portraitUrl(speaker);
  if (source) return h("img", { class: "avatar", alt: "", src: source });
  const letters = [...speaker.name];
  const initial = h("span", { class: "avatar", "aria-hidden": "true" }, letters[0]);
  const hue = letters.reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 0);
  initial.style.setProperty("--hue", String(hue));
  return initial;
}
