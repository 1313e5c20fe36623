// What lies below the last message: its swipes, Regenerate and Continue.

import { fill, find, h } from "../common/dom.js";
import { t } from "../common/words.js";
import { chooseGreeting } from "./greetings.js";
import { iconButton, labelledButton, relabel } from "./icons.js";
import { redoLast, regenerateFrom, swipeBy, swipes } from "./moves.js";
import { play } from "./play.js";
import { story } from "./story.js";

/** @type {HTMLElement} */
const bar = find("#controls");
const previous = iconButton("previous", "", () => swipeBy(-1));
const next = iconButton("next", "", () => swipeBy(1));
const position = h("span", { class: "count" });
const swiper = h("span", { class: "swiper" }, previous, position, next);
const chooser = labelledButton("greetings", chooseGreeting);
const regenerate = labelledButton("regenerate", () => redoLast("regenerate"));
const wholeRound = labelledButton("group", () => regenerateFrom(story.view.round[0]));
const goFurther = labelledButton("continue", () => redoLast("continue"));
fill(bar, swiper, chooser, regenerate, wholeRound, goFurther);

function showControls() {
  const last = story.view?.messages.at(-1);
  bar.hidden = last?.role !== "assistant" && !play.unstoredDraft;
  // It keeps its room under a reply that is being written, so that the story does not move when that ends.
  bar.classList.toggle("waiting", play.unstoredDraft !== null);
  if (!last) return;
  // Disabled buttons would lose the focus.
  bar.ariaBusy = String(play.isBusy);
  const { count, chosen } = swipes();
  swiper.hidden = count < 2;
  position.textContent = `${chosen + 1} / ${count}`;
  previous.ariaDisabled = String(chosen === 0);
  next.ariaDisabled = String(chosen === count - 1);
  chooser.hidden = !last.swipes || count < 2;
  regenerate.hidden = Boolean(last.swipes);
  wholeRound.hidden = story.view.round.length < 2;

  relabel(previous, t("story-previous-swipe"));
  relabel(next, t("story-next-swipe"));
  relabel(chooser, t("story-choose-greeting"));
  relabel(regenerate, wholeRound.hidden ? t("story-regenerate") : t("story-regenerate-speaker", { name: last.name }));
  relabel(wholeRound, t("story-regenerate-round"));
  relabel(goFurther, t("story-continue"));
}

play.addEventListener("change", showControls);
