// Calling the proxy.

import { language, t } from "./words.js";

export class RequestError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if there was no answer.
   * @param {string} [code] The proxy's, which is the same in every language.
   */
  constructor(message, status, code) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/**
 * Calls the proxy in the page's language, and throws a `RequestError` unless it answers with success.
 * @param {string | Request} target
 * @param {RequestInit & {json?: unknown}} [options] `json` is a body to post.
 * @returns {Promise<Response>}
 */
export async function request(target, { json, ...options } = {}) {
  const sent = json === undefined ? options : { method: "POST", ...options, body: JSON.stringify(json) };
  const outgoing = new Request(target, sent);
  outgoing.headers.set("accept-language", language());
  const response = await fetch(outgoing).catch((error) => {
    throw error.name === "AbortError" ? error : new RequestError(t("common-no-answer"), 0);
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  const { status } = response;
  throw new RequestError(answer?.error?.message ?? t("common-bad-answer", { status }), status, answer?.error?.code);
}
