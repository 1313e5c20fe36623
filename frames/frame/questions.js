// `alert`, `confirm` and `prompt`, which a sandboxed frame does not have.
//
// They answer at once, and the page can ask only afterwards. So a question is first answered as if it were cancelled. If
// the player then agrees, their click is repeated, and this time the question gets their answer.

import { ApiError } from "../api/errors.js";
import { currentCause } from "./cause.js";

/** @param {import("./host.js").FrameHost} host */
export function installQuestions(host) {
  /**
   * @param {string} name
   * @param {{text: string, input?: string}} question
   * @returns {string | undefined} Undefined until the player has answered.
   */
  function answerTo(name, question) {
    const { answers, repeat } = currentCause();
    if (!answers || !repeat) {
      host.report(new ApiError("unasked", question.text, `${name}() was taken as cancelled, as no click led to it`));
      return undefined;
    }
    const key = `${name} ${question.text}`;
    if (answers.has(key)) return answers.get(key);
    const onAnswer = (/** @type {import("../api/requests.d.ts").PopupAnswer | null} */ answer) => {
      if (answer === null) return;
      answers.set(key, answer.text ?? "");
      repeat();
    };
    host.request("popup", { ...question, buttons: [null] }).then(onAnswer, host.report);
    return undefined;
  }

  Object.assign(window, {
    alert: (text = "") => void host.request("toast", { text: String(text) }),
    confirm: (text = "") => answerTo("confirm", { text: String(text) }) !== undefined,
    prompt: (text = "", input = "") => answerTo("prompt", { text: String(text), input: String(input) }) ?? null,
  });
}
