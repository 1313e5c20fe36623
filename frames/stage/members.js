// A group's members, above the input box. A tap on one calls on them to speak, and one on their loudspeaker mutes them.

import { fill, find, h } from "../common/dom.js";
import { language, t } from "../common/words.js";
import { giveCommand } from "./commands.js";
import { icon, once } from "./icons.js";
import { play } from "./play.js";
import { goToEnd } from "./scrolling.js";
import { avatar } from "./speakers.js";
import { story } from "./story.js";

/** @typedef {import("./schemas.d.ts").StagedMember} Member */

/** @type {HTMLElement} */
const bar = find("#members");
let shown = "";

/** @param {string} name */
function callOn(name) {
  goToEnd();
  return giveCommand(`next ${name}`);
}

/** @param {Member} member */
function toggleMute({ name, isMuted }) {
  const hasWorked = () => story.view.members.some((member) => member.name === name && member.isMuted !== isMuted);
  return giveCommand(`${isMuted ? "unmute" : "mute"} ${name}`, hasWorked);
}

/** @param {Member} member */
function memberChip(member) {
  const { name, isMuted } = member;
  const title = t(isMuted ? "story-call-muted" : "story-call", { name });
  const caller = h(
    "button",
    { class: "quiet", title, onclick: once(() => callOn(name)) },
    avatar(member),
    h("span", {}, name),
  );
  const label = t("story-mute", { name });
  const hint = isMuted ? t("story-unmute", { name }) : label;
  const muter = h(
    "button",
    { class: "quiet", title: hint, "aria-label": label, "aria-pressed": isMuted, onclick: () => toggleMute(member) },
    icon(isMuted ? "muted" : "speaking"),
  );
  return h("div", { class: isMuted ? "member is-muted" : "member" }, caller, muter);
}

const buttons = () => [...bar.querySelectorAll("button")];
const focusedPlace = () => buttons().findIndex((button) => button === document.activeElement);

function showMembers() {
  const members = story.view?.members ?? [];
  const wanted = JSON.stringify([members, language()]);
  // Drawing them again would lose a press that is under way.
  if (wanted !== shown) {
    shown = wanted;
    const focused = focusedPlace();
    fill(bar, members.map(memberChip));
    buttons()[focused]?.focus();
  }
  bar.hidden = members.length === 0;
  bar.ariaBusy = String(play.isBusy);
  const speaker = play.unstoredDraft?.speaker;
  for (const [place, { name }] of members.entries()) {
    bar.children[place].classList.toggle("is-speaking", name === speaker);
  }
}

bar.onkeydown = (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || event.altKey) return;
  event.preventDefault();
  const all = buttons();
  all.at((focusedPlace() + step) % all.length)?.focus();
};
play.addEventListener("change", showMembers);
