// What lies below the last message: its swipes, Regenerate and Continue, and the note on the last move.

import { fill, find, h } from "../common/dom.js";
import { chooseGreeting } from "./greetings.js";
import { icon, iconButton } from "./icons.js";
import { play } from "./play.js";
import { story } from "./story.js";

/** @type {HTMLElement} */
const bar = find("#controls");
/** @type {HTMLElement} */
const noteView = find("#note");

/** @type {(button: HTMLButtonElement) => HTMLButtonElement} Has it pass over the second half of a double click. */
function once(button) {
  const act = /** @type {() => unknown} */ (button.onclick);
  button.onclick = ({ detail }) => detail <= 1 && act();
  return button;
}

/** @type {(name: "regenerate" | "continue", label: string) => HTMLButtonElement} */
const replyButton = (name, label) =>
  once(h("button", { class: "quiet", onclick: () => play.reply(name) }, icon(name), label));

/** @type {(index: number) => {action: string, details: object} | undefined} The move to one of the last message's swipes. */
function moveTo(index) {
  const last = story.view.messages.at(-1);
  if (last?.swipes?.[index] !== undefined) return { action: "chooseGreeting", details: { index } };
  const node = last?.versions?.[index];
  return node === undefined ? undefined : { action: "swipe", details: { node } };
}

/** @returns {number} Which of its swipes the last message is. */
function position() {
  const last = story.view.messages.at(-1);
  return last?.swipe ?? last?.version ?? 0;
}

/** @param {number} step */
function swipeBy(step) {
  const move = moveTo(position() + step);
  if (move) play.act(move.action, move.details);
}

const previous = iconButton("previous", "Previous swipe", () => swipeBy(-1));
const next = iconButton("next", "Next swipe", () => swipeBy(1));
const count = h("span", { class: "count" });
const swiper = h("span", { class: "swiper" }, previous, count, next);
const chooser = h("button", { class: "quiet", onclick: chooseGreeting }, "Choose a greeting");
const regenerate = replyButton("regenerate", "Regenerate");
const goFurther = replyButton("continue", "Continue");
fill(bar, swiper, h("span", { class: "grow" }), chooser, regenerate, goFurther);

function showControls() {
  const last = story.view?.messages.at(-1);
  const swipes = (last?.swipes ?? last?.versions ?? []).length;
  bar.hidden = last?.role !== "assistant" || play.draft !== null;
  // Disabled buttons would lose the focus.
  bar.ariaBusy = String(play.isBusy);
  swiper.hidden = swipes < 2;
  count.textContent = `${position() + 1} / ${swipes}`;
  previous.ariaDisabled = String(!moveTo(position() - 1));
  next.ariaDisabled = String(!moveTo(position() + 1));
  chooser.hidden = !last?.swipes || swipes < 2;
  regenerate.hidden = Boolean(last?.swipes);
}

/** @type {import("./play.js").Note | null} */
let shownNote = null;

function showNote() {
  const { note } = play;
  if (note === shownNote) return;
  shownNote = note;
  noteView.hidden = !note;
  if (!note) return;
  noteView.classList.toggle("failure", Boolean(note.retry));
  // The proxy has sanitised a command's answer, and the page's own policy allows no inline code.
  const words = h("div", { class: "grow prose", ...(note.html ? { innerHTML: note.html } : {}) }, note.text);
  const retry = note.retry && once(h("button", { onclick: note.retry }, "Try again"));
  fill(
    noteView,
    words,
    retry,
    iconButton("close", "Dismiss", () => play.setNote(null)),
  );
}

play.addEventListener("change", showControls);
play.addEventListener("change", showNote);
