// The ids of a prompt's pieces, such as `message:6` or `lore:0/3`, in words.

/** @typedef {import("../shell/api.js").Dict} Dict */

const EXCERPT_LENGTH = 40;

/** @type {Record<string, string>} */
const NAMES = {
  "card:description": "the card's description",
  "card:personality": "the card's personality",
  "card:scenario": "the card's scenario",
  "card:mes_example": "the card's example dialogue",
  "card:depth_prompt": "the card's reminder",
  "card:system_prompt": "the card's system prompt",
  "card:post_history_instructions": "the card's closing instructions",
  "card:persona": "your persona",
  "chat:message": "the message",
  "client:system": "the chat client's system prompt",
  "client:message": "a message from the chat client",
  "memory:chronicle": "the chapters",
  "pin:frame": "the proxy's heading for the pins",
  "recall:frame": "the proxy's heading for recalled passages",
  "note:author": "the author's note",
  "turn:instruction": "the instruction for this turn",
  "memory:frame": "the proxy's heading for the chapters",
  "proxy:explanation": "the proxy's sentence about its tags",
  "proxy:tag": "the proxy's tags around what it moves or adds",
  "proxy:main": "the proxy's opening instruction",
  "proxy:contract": "the proxy's rules of play",
  "proxy:nudge": "the proxy's word on who is to speak",
  "proxy:opener": "the proxy's opening line",
  "proxy:continue": "the proxy's request to continue",
  "state:guidance": "the proxy's instructions for updating the state",
  "state:current": "the game's state",
  "state:initial": "the game's first state",
  "state:update": "the update of the state",
  "preset:wi_format": "the preset's frame around lore",
  "preset:new_chat_prompt": "the preset's new-chat line",
  "preset:new_example_chat_prompt": "the preset's line before an example",
  "preset:continue_nudge_prompt": "the preset's request to continue",
};

/** @type {(message: Dict | undefined) => string} */
function messageName(message) {
  if (!message) return "a message";
  const excerpt = [...message.text.replace(/\s+/g, " ").trim()];
  const quoted = excerpt.slice(0, EXCERPT_LENGTH).join("") + (excerpt.length > EXCERPT_LENGTH ? "…" : "");
  return `${message.role === "user" ? "your message" : "the reply"} “${quoted}”`;
}

/** @type {(known: {lore?: Dict[], prompt?: Dict[]}) => (piece: string) => string} */
export function pieceNamer({ lore = [], prompt = [] }) {
  const titles = new Map(lore.map(({ piece, title }) => [piece, title]));
  /** @type {Map<string, Dict>} */
  const messages = new Map(
    prompt.flatMap(({ role, parts }) => parts.map((/** @type {Dict} */ { piece, text }) => [piece, { role, text }])),
  );
  return (piece) => {
    if (Object.hasOwn(NAMES, piece)) return NAMES[piece];
    const [, kind, which = ""] = /^([^:]*):?(.*)$/s.exec(piece) ?? [];
    const name = which.slice(which.indexOf("/") + 1);
    switch (kind) {
      case "message":
        return messageName(messages.get(piece));
      case "lore":
        return titles.has(piece) ? `the lore entry “${titles.get(piece)}”` : `lore entry ${name}`;
      case "module":
        return `the preset's module “${name}”`;
      case "rule":
        return `the regex rule “${name}”`;
      case "script":
        return `the script “${name}”`;
      case "injection":
        return `a script's text “${which}”`;
      case "recall":
        return "a passage recalled from earlier";
      case "pin":
        return `pin ${which}`;
      case "greeting":
        return `greeting ${which}`;
      default:
        return `the ${kind}'s ${which.replaceAll("_", " ")}`;
    }
  };
}
