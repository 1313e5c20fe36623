// The ids of a prompt's pieces, such as `message:6` or `lore:0/3`, in words.

import { type Schemas, t } from "../shell/index.ts";

/** Returns a piece's name, as a label that begins with a capital. */
export type PieceNamer = (piece: string) => string;

const EXCERPT_LENGTH = 40;

/** The pieces that have a message of their own, by kind. */
const NAMED: Partial<Record<string, string[]>> = {
  card: [
    "description",
    "personality",
    "scenario",
    "mes_example",
    "depth_prompt",
    "system_prompt",
    "post_history_instructions",
    "persona",
  ],
  chat: ["message"],
  client: ["system", "changing", "note", "prefill", "message"],
  memory: ["chronicle", "frame"],
  note: ["author"],
  pin: ["frame"],
  preset: ["wi_format", "new_chat_prompt", "new_example_chat_prompt", "continue_nudge_prompt"],
  proxy: ["explanation", "tag", "main", "contract", "nudge", "opener", "continue"],
  recall: ["frame"],
  stage: ["template"],
  state: ["guidance", "current", "initial", "update"],
  turn: ["instruction"],
};

function messageName(message: { role: string; text: string } | undefined): string {
  if (!message) return t("inspector-message");
  const letters = [...message.text.replace(/\s+/g, " ").trim()];
  const text = letters.slice(0, EXCERPT_LENGTH).join("") + (letters.length > EXCERPT_LENGTH ? "…" : "");
  return t(message.role === "user" ? "inspector-your-message" : "inspector-reply", { text });
}

interface Known {
  lore?: Schemas["InspectedEntry"][];
  prompt?: Schemas["InspectedMessage"][];
}

/** Returns the function that names pieces. It calls lore by its title and quotes messages, where they are known. */
export function pieceNamer({ lore = [], prompt = [] }: Known): PieceNamer {
  const titles = new Map(lore.map(({ piece, title }) => [piece, title]));
  const messages = new Map(
    prompt.flatMap(({ role, parts }) => parts.map(({ piece, text }) => [piece, { role, text }])),
  );
  return (piece) => {
    const kind = piece.split(":", 1)[0];
    const which = piece.slice(kind.length + 1);
    if (NAMED[kind]?.includes(which)) return t(`inspector-piece-${kind}-${which.replaceAll("_", "-")}`);
    const name = which.slice(which.indexOf("/") + 1);
    switch (kind) {
      case "message":
        return messageName(messages.get(piece));
      case "lore":
        return t("inspector-entry", { name: titles.get(piece) ?? name });
      case "module":
        return t("inspector-module", { name });
      case "rule":
        return t("inspector-rule", { name });
      case "script":
        return t("inspector-script", { name });
      case "injection":
        return t("inspector-injection", { name: which });
      case "recall":
        return t("inspector-passage");
      case "pin":
        return t("inspector-pin", { number: which });
      case "greeting":
        return t("inspector-greeting", { number: which });
      case "initvar":
        return t("inspector-first-value", { name: which });
      case "state":
        return t("inspector-variables");
      case "card":
        return t("inspector-card-field", { name: which });
      case "preset":
        return t("inspector-preset-field", { name: which });
      default:
        return t("inspector-other-piece", { name: piece });
    }
  };
}
