// The kinds of item, in words.

import { count } from "../widgets/format.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {Record<string, {noun: string, title: string, about: string}>} */
export const KINDS = {
  card: {
    noun: "card",
    title: "Cards",
    about: "A card is a character or a game. Each appears as a model in your chat client.",
  },
  book: {
    noun: "world book",
    title: "World books",
    about: "A world book is lore that joins the prompt when it is mentioned.",
  },
  preset: {
    noun: "preset",
    title: "Presets",
    about: "A preset is the instructions around a card, and the sampling values.",
  },
  persona: { noun: "persona", title: "Personas", about: "A persona is who you are in a story." },
  regex: {
    noun: "regex pack",
    title: "Regex packs",
    about: "A regex pack is find-and-replace rules for what you see or the model reads.",
  },
  script: { noun: "script", title: "Scripts", about: "A script is Tavern Helper code that runs beside a card." },
  chat: { noun: "chat", title: "Chats", about: "A chat is a story from another program, which you can continue here." },
};

/** @type {(item: Dict) => string} */
export function sizeOf({ entries, rules, messages }) {
  if (messages) return count(messages, "message");
  if (entries) return count(entries, "lore entry", "lore entries");
  return rules ? count(rules, "rule") : "";
}

/** @type {(item: Dict) => string} What tells it from a namesake: its id, which is unique, and who made it. */
export const subtitleOf = ({ id, creator, profile }) =>
  [profile ?? id, creator && `by ${creator}`].filter(Boolean).join(" · ");
