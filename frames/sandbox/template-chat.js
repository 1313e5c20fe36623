// The chat readers of EJS templates.

/** @param {import("./link.js").Link} link */
export function chatReaders(link) {
  /** @returns {import("../api/host.js").Message[]} */
  const messages = () => link.read("messages");
  const texts = (/** @type {string | undefined} */ role) =>
    messages()
      .filter((message) => !role || message.role === role)
      .map(({ text }) => text);
  const lastId = (/** @type {string} */ role) => messages().findLastIndex((message) => message.role === role);

  /** @type {(first?: number, second?: number | string, third?: string) => string[]} */
  function getChatMessages(first, second, third) {
    if (typeof second === "number") return texts(third).slice(first, second);
    return first !== undefined && first < 0 ? texts(second).slice(first) : texts(second).slice(0, first);
  }

  return {
    getChatMessages,

    /** @type {(index: number, role?: string) => string} */
    getChatMessage: (index, role) => texts(role).at(index) ?? "",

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
      return texts("user").at(-1) ?? "";
    },
    get lastCharMessage() {
      return texts("assistant").at(-1) ?? "";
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
