// The game below the last message: our panel with its locks, and the suggested lines. The drawer switches both.

import { fill, find, h } from "../common/dom.js";
import { language, t } from "../common/words.js";
import { giveCommand } from "./commands.js";
import { choiceButtons, gamePanel } from "./game-panel.js";
import { iconButton } from "./icons.js";
import { play } from "./play.js";
import { goToEnd } from "./scrolling.js";
import { story } from "./story.js";
import { sendMove } from "./under-way.js";

const USUAL_CHOICE_COUNTS = [0, 2, 3, 4, 5];
/** @type {HTMLElement} */
const place = find("#game");
/** @type {HTMLSelectElement} */
const trackers = find("#tracker");
/** @type {HTMLSelectElement} */
const choiceCounts = find("#choice-count");
let shown = "";

/** @param {string} text It is the player's line, even if it reads like a command. */
function pick(text) {
  goToEnd();
  return play.make(async (signal) => {
    await sendMove("say", { role: "user", text }, signal);
    await play.askModel("trigger", signal);
  });
}

/** @type {import("./game-panel.js").RowButton} */
function lockButton({ path, label }) {
  const isLocked = () => story.view.game.locks.includes(path);
  const wasLocked = isLocked();
  const toggle = () => giveCommand(`${wasLocked ? "unlock" : "lock"} ${path}`, () => isLocked() !== wasLocked);
  const button = iconButton(wasLocked ? "locked" : "unlocked", t("game-lock", { label }), toggle);
  button.ariaPressed = String(wasLocked);
  return button;
}

function drawPanel() {
  const { panel, choices } = story.view.game;
  const buttons = () => [...place.querySelectorAll("button")];
  const focused = buttons().findIndex((button) => button === document.activeElement && button.ariaPressed);
  fill(place, panel && gamePanel(panel, lockButton), choices.length > 0 && choiceButtons(choices, pick));
  buttons()[focused]?.focus();
}

function drawSwitches() {
  const { game } = story.view;
  const names = new Set([...game.trackers, game.tracker]);
  const counts = new Set([...USUAL_CHOICE_COUNTS, game.choiceCount].sort());
  fill(
    trackers,
    [...names].map((value) => h("option", { value }, t(`game-tracker-is-${value}`))),
  );
  fill(
    choiceCounts,
    [...counts].map((count) => h("option", { value: count }, t("game-choice-count", { count }))),
  );
}

function showGame() {
  if (!story.view) return;
  const { game } = story.view;
  const wanted = JSON.stringify([game, language()]);
  // Drawing it again would lose a press that is under way.
  if (wanted !== shown) {
    shown = wanted;
    drawPanel();
    drawSwitches();
  }
  place.hidden = place.childElementCount === 0 || play.unstoredDraft !== null;
  place.ariaBusy = String(play.isBusy);
  if (play.isBusy) return;
  trackers.value = game.tracker;
  choiceCounts.value = String(game.choiceCount);
}

trackers.onchange = () => giveCommand(`track ${trackers.value}`);
choiceCounts.onchange = () => giveCommand(`choices ${choiceCounts.value}`);
play.addEventListener("change", showGame);
