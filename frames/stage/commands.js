// Commands that the stage's controls give for the player.

import { play } from "./play.js";
import { story } from "./story.js";
import { sendMove } from "./under-way.js";

/**
 * Gives a command as a move. Its answer is shown, unless the page shows by itself that it has worked.
 * @param {string} text What follows `/rp`.
 * @param {() => boolean} [isInSight] Asked once the view is new.
 */
export function giveCommand(text, isInSight = () => false) {
  return play.make(async (signal) => {
    const result = await sendMove("command", { text: `/rp ${text}` }, signal);
    await story.refresh();
    const html = isInSight() ? "" : result.html;
    play.noteNotices(result);
    if (html && !play.note) play.setNote({ html });
  });
}
