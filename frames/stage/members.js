// A group's members, above the input box. A tap on one calls on them to speak.

import { fill, find, h } from "../common/dom.js";
import { avatar } from "./entry.js";
import { play } from "./play.js";
import { story } from "./story.js";
import { goToEnd } from "./transcript.js";

/** @typedef {{name: string, isMuted: boolean, portrait?: string}} Member */

/** @type {HTMLElement} */
const bar = find("#members");
let shown = "";

/** @param {string} name */
function callOn(name) {
  goToEnd();
  return play.make(async (signal) => {
    const result = await story.run("command", { text: `/rp next ${name}` }, signal);
    play.noteSetbacks(result);
    if (result.html) play.setNote({ html: result.html });
  });
}

/** @param {Member} member */
function memberButton(member) {
  const { name, isMuted } = member;
  const title = isMuted ? `${name} is muted, and speaks only when called` : `Have ${name} speak`;
  return h(
    "button",
    { class: `quiet ${isMuted ? "muted" : ""}`, title, onclick: () => callOn(name) },
    avatar(member),
    name,
  );
}

export function updateMembers() {
  const { members } = story.view;
  // Drawing them again would lose a press that is under way.
  if (JSON.stringify(members) === shown) return;
  shown = JSON.stringify(members);
  bar.hidden = members.length === 0;
  fill(bar, members.map(memberButton));
}
