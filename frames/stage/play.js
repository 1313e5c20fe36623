// The player's moves. One is made at a time, and one that fails can be tried again.

import { toast } from "../common/dialogs.js";
import { t } from "../common/words.js";
import { call, story } from "./story.js";
import { isUnknownMove, rejoinMove, sendMove, unansweredMove } from "./under-way.js";

/** @import { ActionResult, Actions, Draft, StagedMessage } from "./schemas.d.ts" */
/** @typedef {(signal: AbortSignal) => Promise<unknown>} Move */
/**
 * @typedef {object} Note A word to the player about their last move.
 * @property {string} [text]
 * @property {string} [html] Sanitised by the proxy.
 * @property {boolean} [isNotice] Whether each paragraph is a notice, which is worded as a clause.
 * @property {() => void} [retry] Set if the move failed.
 */

class Play extends EventTarget {
  /** @type {AbortController | null} */
  #underWay = null;
  /** @type {Note | null} */
  note = null;
  /** @type {Draft | null} The reply that is being written, for whomever. */
  draft = null;

  /** The draft, unless the view has it already: a view may come before the activity that says it is done. */
  get unstoredDraft() {
    const { draft } = this;
    return draft && !story.view.messages.some(({ node }) => node === draft.node) ? draft : null;
  }

  /** Whether a move of this page's is under way. */
  get isBusy() {
    return this.#underWay !== null;
  }

  /** Has the controls show how things stand. */
  show() {
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Note | null} note */
  setNote(note) {
    this.note = note;
    this.show();
  }

  /** Whether there is something for Stop to end: a move of this page's, or a reply that any stage has asked for. */
  get canStop() {
    return this.isBusy || Boolean(this.unstoredDraft?.isOnStage);
  }

  /** Ends what is under way. What the model has written so far is kept. */
  async stop() {
    const underWay = this.#underWay;
    try {
      await call("actions", { json: { stop: {} } });
    } catch (error) {
      toast(t("story-not-stopped", { reason: /** @type {Error} */ (error).message }));
    }
    underWay?.abort();
  }

  /** Gets the answer to a move whose connection dropped, if there is one. */
  rejoin() {
    const number = unansweredMove();
    if (number === undefined || this.isBusy) return;
    const earlier = this.note;
    this.make(async (signal) => {
      try {
        const result = await rejoinMove(number, signal);
        this.noteNotices(result);
        if (result.html) this.note = { html: result.html };
      } catch (error) {
        if (!this.#isFailure(error)) return;
        this.note = {
          text: /** @type {Error} */ (error).message,
          retry: isUnknownMove(error) ? earlier?.retry : undefined,
        };
      }
    });
  }

  /**
   * Makes a move, unless one is under way. A failure goes to the note.
   * @param {Move} move
   * @param {"regenerate" | "continue"} [mend] What finishes the move if it leaves the start of a reply.
   */
  async make(move, mend = "regenerate") {
    if (this.#underWay) return;
    this.#underWay = new AbortController();
    const { signal } = this.#underWay;
    const last = story.view.messages.at(-1);
    this.setNote(null);
    let failure = "";
    try {
      await move(signal);
    } catch (error) {
      if (this.#isFailure(error)) failure = /** @type {Error} */ (error).message;
    }
    // If the proxy is out of reach, the header says so.
    await Promise.allSettled([story.refresh()]);
    this.#underWay = null;
    if (failure) this.note = { text: failure, retry: () => this.#retry(move, mend, last) };
    this.show();
  }

  /** @type {(error: unknown) => boolean} A move is no failure if it was stopped, or another replica is writing its reply. */
  #isFailure(error) {
    const isStop = error instanceof Error && error.name === "AbortError";
    return !isStop && !(isUnknownMove(error) && this.draft);
  }

  /** @type {(move: Move, mend: "regenerate" | "continue", before?: StagedMessage) => Promise<void>} */
  #retry(move, mend, before) {
    const last = story.view.messages.at(-1);
    if (last?.node === before?.node) return this.make(move, mend);
    // Part of the move was made: the player's line is there, and perhaps the start of a reply.
    return this.reply(last?.role === "assistant" ? mend : "trigger");
  }

  /**
   * Has the model write, within a move.
   * @param {"trigger" | "goOn" | "regenerate" | "continue"} action
   * @param {AbortSignal} signal
   */
  async askModel(action, signal) {
    this.noteNotices(await sendMove(action, {}, signal));
  }

  /** @param {ActionResult} result Its notices go to the note. */
  noteNotices({ notices }) {
    if (notices.length > 0) this.note = { html: notices.join(""), isNotice: true };
  }

  /** @param {Parameters<Play["askModel"]>[0]} action A move in which the model writes. */
  reply(action) {
    return this.make((signal) => this.askModel(action, signal), action === "continue" ? action : "regenerate");
  }

  /**
   * Makes a move that calls no model.
   * @template {keyof Actions} Name
   * @param {Name} action
   * @param {Actions[Name]} details
   */
  act(action, details) {
    return this.make(async (signal) => this.noteNotices(await sendMove(action, details, signal)));
  }
}

export const play = new Play();
