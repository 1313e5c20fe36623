// The row above the input box: dice, going back, saves and the map.

import { ask } from "../common/dialogs.js";
import { fill, find, h } from "../common/dom.js";
import { t } from "../common/words.js";
import { giveCommand } from "./commands.js";
import { composer } from "./composer.js";
import { settleEdits } from "./editing.js";
import { labelledButton, relabel } from "./icons.js";
import { openMap } from "./map.js";
import { play } from "./play.js";
import { goToEnd } from "./scrolling.js";
import { story } from "./story.js";

const MAX_SAVE_LETTERS = 60;
const TOOLS = { roll, undo, redo, save, map: openMap };
/** @type {HTMLElement} */
const bar = find("#tools");
const buttons = Object.entries(TOOLS).map(([name, use]) => {
  const button = labelledButton(/** @type {keyof TOOLS} */ (name), () => story.view && !play.isBusy && use());
  button.name = name;
  return button;
});
let lastDice = "1d20";

/** @type {(label: string, control: HTMLElement, hint?: string) => HTMLElement} */
const field = (label, control, hint) =>
  h("label", { class: "field" }, label, control, hint && h("span", { class: "muted" }, hint));

const lastNode = () => story.view.messages.at(-1)?.node;

/** Asks about unsaved edits to the player's last line, and to what follows it. */
function settleLastExchange() {
  const { messages } = story.view;
  const line = messages.findLastIndex(({ role }) => role === "user");
  return settleEdits(messages.slice(Math.max(line, 0)).map(({ node }) => node));
}

async function roll() {
  const typed = composer.text();
  const dice = h("input", { value: lastDice, required: true, autocapitalize: "off", spellcheck: false });
  const target = h("input", { type: "number", step: 1 });
  const action = h("textarea", { value: typed, rows: 2 });
  const fields = [
    field(t("game-roll-dice"), dice, t("game-roll-dice-hint")),
    field(t("game-roll-target"), target),
    field(t("game-roll-action"), action, t("game-roll-action-hint")),
  ];
  if (!(await ask(t("game-roll-title"), fields, [t("game-roll")]))) return;
  lastDice = dice.value.trim();
  const line = action.value.trim();
  const before = lastNode();
  // The box keeps the line until the proxy has it. A roll with no action leaves what was typed there.
  if (line) composer.fill(line);
  goToEnd();
  await giveCommand(`roll ${lastDice}${target.value && ` vs ${target.value}`}${line && `: ${line}`}`);
  if (lastNode() !== before && composer.text() === line) composer.fill("");
}

async function undo() {
  if (!(await settleLastExchange())) return;
  goToEnd();
  await giveCommand("undo");
}

async function redo() {
  const hint = h("input");
  const body = field(t("game-redo-hint"), hint, t("game-redo-hint-hint"));
  if (!(await ask(t("game-redo-title"), body, [t("game-redo")])) || !(await settleLastExchange())) return;
  goToEnd();
  await giveCommand(`redo ${hint.value}`);
}

async function save() {
  const name = h("input", { required: true, maxLength: MAX_SAVE_LETTERS, pattern: ".*\\S.*" });
  if (!(await ask(t("game-save-title"), field(t("game-save-name"), name, t("game-save-hint")), [t("game-save")])))
    return;
  goToEnd();
  await giveCommand(`save ${name.value}`);
}

function showTools() {
  // A dead link leaves nothing to show.
  if (!bar.isConnected) return;
  // Disabled buttons would lose the focus.
  bar.ariaBusy = String(play.isBusy);
  for (const button of buttons) relabel(button, t(`game-${button.name}`));
  // An open edit has a Save of its own.
  Object.assign(find("#tools [name=save]"), { title: t("game-save-title"), ariaLabel: t("game-save-title") });
}

fill(bar, buttons);
play.addEventListener("change", showTools);
