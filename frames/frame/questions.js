// `alert`, `confirm` and `prompt`, which a sandboxed frame does not have.
//
// They answer at once, and the page can ask only afterwards. So a question is first answered as if it were cancelled. If
// the player then agrees, their click is repeated, and this time the question gets their answer.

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
      host.report(`${name}() was taken as cancelled, because no click led to it. It asked: ${question.text}`);
      return undefined;
    }
    const key = `${name} ${question.text}`;
    if (answers.has(key)) return answers.get(key);
    const onAnswer = (/** @type {string | null} */ answer) => {
      if (answer === null) return;
      answers.set(key, answer);
      repeat();
    };
    host.request("popup", { ...question, buttons: ["OK"] }).then(onAnswer, host.report);
    return undefined;
  }

  Object.assign(window, {
    alert: (text = "") => void host.request("toast", { text: String(text) }),
    confirm: (text = "") => answerTo("confirm", { text: String(text) }) !== undefined,
    prompt: (text = "", input = "") => answerTo("prompt", { text: String(text), input: String(input) }) ?? null,
  });
}
