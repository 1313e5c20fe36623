// The transcript.

import { unsupported } from "./errors.js";
import { copy } from "./paths.js";

/** @typedef {import("./host.js").Dict} Dict */

/** @param {import("./host.js").Host} host */
export function messageFunctions(host) {
  const all = () => host.read("messages");
  const absolute = (/** @type {number} */ id) => (id < 0 ? all().length + id : id);

  /** @type {(id: number, includesSwipes: boolean) => Dict} */
  function describe(id, includesSwipes) {
    const { role, text, swipes = [text], swipe = 0 } = all()[id];
    const data = copy(host.variables("message", id));
    const name = role === "user" ? host.setting.user : host.setting.character;
    const described = { message_id: id, name, role, is_hidden: false, message: text, data, extra: {}, swipe_id: swipe };
    const perSwipe = (/** @type {Dict} */ own) => swipes.map((_, index) => (index === swipe ? own : {}));
    return includesSwipes
      ? { ...described, swipes, swipes_data: perSwipe(data), swipes_info: perSwipe({}) }
      : described;
  }

  /** @type {(changes: Dict[]) => Promise<void>} */
  async function setChatMessages(changes) {
    for (const { message_id, message, swipe_id: swipe, data } of changes) {
      const id = absolute(message_id);
      const greeting = id === 0 ? (swipe ?? all()[0]?.swipes?.indexOf(message) ?? -1) : -1;
      if (data) host.setVariables("message", copy(data), id);
      if (greeting >= 0) await host.request("chooseGreeting", { index: greeting });
      else if (message !== undefined) await host.request("rewrite", { messageId: id, text: String(message) });
    }
  }

  return {
    getLastMessageId: () => all().length - 1,
    setChatMessages,

    getCurrentMessageId() {
      const { messageId } = host.identity();
      if (messageId === undefined) throw new Error("getCurrentMessageId works only inside a message");
      return messageId;
    },

    /** @type {(range: string | number, options?: {role?: string, hide_state?: string, include_swipes?: boolean, include_swipe?: boolean}) => Dict[]} */
    getChatMessages(
      range,
      { role = "all", hide_state: hiding, include_swipe: older = false, include_swipes: includesSwipes = older } = {},
    ) {
      const bounds = /^\s*(-?\d+)(?:\s*-\s*(-?\d+))?\s*$/.exec(host.macros(String(range)));
      if (!bounds || hiding === "hidden") return [];
      const [first, last] = [bounds[1], bounds[2] ?? bounds[1]]
        .map((bound) => absolute(Number(bound)))
        .sort((a, b) => a - b);
      const described = [];
      for (let id = Math.max(0, first); id <= Math.min(last, all().length - 1); id++) {
        if (all()[id] && (role === "all" || all()[id].role === role)) described.push(describe(id, includesSwipes));
      }
      return described;
    },

    /** @type {(change: string | Dict, id: number, options?: Dict) => Promise<void>} */
    setChatMessage: (change, id, options = {}) =>
      setChatMessages([
        {
          ...(typeof change === "string" ? { message: change } : change),
          message_id: id,
          swipe_id: Number.isInteger(options.swipe_id) ? options.swipe_id : undefined,
        },
      ]),

    /** @type {(messages: Dict[], options?: {insert_before?: number | "end", insert_at?: number | "end"}) => Promise<void>} */
    async createChatMessages(messages, options = {}) {
      if ((options.insert_before ?? options.insert_at ?? "end") !== "end")
        throw unsupported("createChatMessages({ insert_before })");
      await host.request("createMessages", {
        messages: messages.map(({ role, message }) => ({ role, text: String(message) })),
      });
      const data = messages[messages.length - 1]?.data;
      if (data) host.setVariables("message", { ...host.variables("message"), ...copy(data) });
    },

    /** @type {(ids: number[]) => Promise<void>} */
    async deleteChatMessages(ids) {
      for (const messageId of ids.map(absolute).sort((a, b) => b - a))
        await host.request("rewrite", { messageId, text: null });
    },
  };
}
