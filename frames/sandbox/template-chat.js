// The chat readers of EJS templates.

/** @param {import("./link.js").Link} link */
export function chatReaders(link) {
  /** @returns {import("../api/requests.d.ts").Message[]} */
  const messages = () => link.read("messages");
  /** @type {(role: string | undefined) => import("../api/requests.d.ts").Message[]} */
  const ofRole = (role) => (role ? messages().filter((message) => message.role === role) : messages());
  const lastId = (/** @type {string} */ role) => messages().findLastIndex((message) => message.role === role);

  /** @type {(role: string | undefined, start: number | undefined, end?: number) => string[]} */
  const texts = (role, start, end) =>
    ofRole(role)
      .slice(start, end)
      .map(({ text }) => text);

  /** @type {(first?: number, second?: number | string, third?: string) => string[]} */
  function getChatMessages(first, second, third) {
    if (typeof second === "number") return texts(third, first, second);
    return first !== undefined && first < 0 ? texts(second, first) : texts(second, 0, first);
  }

  return {
    getChatMessages,

    /** @type {(index: number, role?: string) => string} */
    getChatMessage: (index, role) => ofRole(role).at(index)?.text ?? "",

    /** @type {(patterns: string | RegExp | (string | RegExp)[], options?: {start?: number, end?: number, role?: string, and?: boolean}) => boolean} */
    matchChatMessages(patterns, { start = -2, end, role, and = false } = {}) {
      const matches = (/** @type {string} */ text) =>
        [patterns].flat()[and ? "every" : "some"]((pattern) => text.search(pattern) >= 0);
      return getChatMessages(start, end ?? role, role).some(matches);
    },

    get lastMessage() {
      return messages().at(-1)?.text ?? "";
    },
    get lastUserMessage() {
      return messages()[lastId("user")]?.text ?? "";
    },
    get lastCharMessage() {
      return messages()[lastId("assistant")]?.text ?? "";
    },
    get lastMessageId() {
      return messages().length - 1;
    },
    get lastUserMessageId() {
      return lastId("user");
    },
    get lastCharMessageId() {
      return lastId("assistant");
    },
  };
}
