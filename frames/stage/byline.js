// The line above a message: who says it, how it stands, and what can be done to it.

import { fill, h } from "../common/dom.js";
import { language, t } from "../common/words.js";
import { chooseGreeting, greetingChoice } from "./greetings.js";
import { iconButton } from "./icons.js";
import { deleteMessage, regenerateFrom } from "./moves.js";
import { play } from "./play.js";
import { authorOf, avatar } from "./speakers.js";
import { story } from "./story.js";

/** @typedef {import("./schemas.d.ts").StagedMessage} StagedMessage */

/** @type {(speaker: import("./speakers.js").Speaker) => HTMLElement[]} */
const naming = (speaker) => [avatar(speaker), h("h2", {}, speaker.name)];

/** @type {(speaker: import("./speakers.js").Speaker) => HTMLElement} Returns a byline with only the speaker. */
export const byline = (speaker) => h("div", { class: "byline" }, naming(speaker));

/** @type {(label: string, title: string) => HTMLElement} */
const badge = (label, title) => h("span", { class: "badge", title }, label);

/** @param {StagedMessage} message */
function hidingButton({ node, isHidden, canUnhide }) {
  if (!isHidden) return iconButton("hide", t("story-hide"), () => play.act("hide", { node }));
  return canUnhide && iconButton("unhide", t("story-unhide"), () => play.act("unhide", { node }));
}

/** A stored message's byline. */
export class MessageByline {
  element = h("div", { class: "byline" });
  #shown = "";
  #edit;

  /** @param {() => void} edit Opens the message's editor. */
  constructor(edit) {
    this.#edit = edit;
  }

  /** @param {StagedMessage} message */
  update(message) {
    const { node, isUnfinished, isEdited, isHidden, canUnhide } = message;
    const { messages, round } = story.view;
    const { name, portrait } = authorOf(message);
    const offersGreetings = message === messages[0] && greetingChoice().count > 1 && !messages.at(-1)?.swipes;
    const isMidRound = round.slice(1, -1).includes(node);
    const facts = [name, portrait, isUnfinished, isEdited, isHidden, canUnhide, offersGreetings, isMidRound];
    // Drawing it again would lose a press that is under way.
    const wanted = JSON.stringify([language(), facts]);
    if (wanted === this.#shown) return;
    this.#shown = wanted;

    const focused = this.#buttons().findIndex((button) => button === document.activeElement);
    const tools = [
      offersGreetings && iconButton("greetings", t("story-greetings"), chooseGreeting),
      isMidRound && iconButton("regenerate", t("story-regenerate-from-here"), () => regenerateFrom(node)),
      hidingButton(message),
      iconButton("edit", t("story-edit"), this.#edit),
      iconButton("delete", t("story-delete"), () => deleteMessage(node)),
    ];
    fill(
      this.element,
      naming({ name, portrait }),
      isUnfinished && badge(t("story-unfinished"), t("story-unfinished-hint")),
      isEdited && badge(t("story-edited"), t("story-edited-hint")),
      isHidden && badge(t("story-hidden"), t("story-hidden-hint")),
      h("span", { class: "tools" }, tools),
    );
    this.#buttons()[focused]?.focus();
  }

  #buttons() {
    return [...this.element.querySelectorAll("button")];
  }

  /** Gives the focus to the Edit button. */
  focusEdit() {
    this.#buttons().at(-2)?.focus();
  }
}
