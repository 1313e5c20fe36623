// Calling the proxy.

export class RequestError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if there was no answer.
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} url
 * @param {RequestInit & {json?: unknown}} [options]
 * @returns {Promise<Response>} Only a successful one.
 */
export async function request(url, { json, ...options } = {}) {
  const sent = json === undefined ? options : { method: "POST", ...options, body: JSON.stringify(json) };
  const response = await fetch(url, sent).catch((error) => {
    throw error.name === "AbortError" ? error : new RequestError("The proxy does not answer. Is it running?", 0);
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  throw new RequestError(answer?.error?.message ?? `The proxy answered ${response.status}.`, response.status);
}
