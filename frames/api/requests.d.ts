// What the card API asks of its host, and what it reads there.

import type { components } from "../generated/stage.d.ts";

type Schemas = components["schemas"];

export type Variables = Record<string, unknown>;
export type Scope = Schemas["VariableScope"];
export type Setting = Schemas["StorySetting"];
export type Message = Schemas["CardMessage"] & { variables?: Variables };
export type Owner = Schemas["PieceOwner"];
export type ScriptPrompt = Schemas["ScriptPrompt"];

// The proxy reads these with any member left out, and writes them whole.
export type Entry = Schemas["LoreEntry"] &
  Required<Pick<Schemas["LoreEntry"], "uid" | "keys" | "secondary_keys" | "position" | "recursion" | "timing">>;
export type Rule = Schemas["RegexRule"] & Required<Pick<Schemas["RegexRule"], "sources" | "trims">>;
export type Button = Required<Schemas["ScriptButton"]>;
export type Script = Omit<Schemas["CardScript"], "buttons"> & { buttons: Button[] };

/** The lists that a host keeps. A frontend has gaps among the messages. */
export interface Topics {
  messages: Message[];
  books: { name: string; entries: Entry[] }[];
  rules: { owner: Owner; rule: Rule }[];
  scripts: { key: string; owner: Owner; script: Script }[];
}

/** What the player did with a popup: the place of the button that they pressed, and what they typed. */
export interface PopupAnswer {
  button: number;
  text?: string;
}

/** Each request by its name, as a function from its details to its result. */
export interface ApiRequests {
  toast(details: { text: string }): void;
  /** A button with no label gets the page's word for yes if it is the first, and otherwise for no. */
  popup(details: { text: string; buttons: (string | null)[]; input?: string }): PopupAnswer | null;
  setInput(details: { text: string }): void;
  createMessages(details: { messages: { role: Message["role"]; text: string }[] }): void;
  trigger(details: object): void;
  chooseGreeting(details: { index: number }): void;
  rewrite(details: { messageId: number; text: string | null }): void;
  edit(details: Schemas["CastEdit"]): void;
  parseMessage(details: { text: string; variables: Variables }): Variables;
  evalTemplate(details: { text: string; data: Variables }): string;
  generate(details: { prompt: ScriptPrompt; id: string; isStreamed: boolean }): string;
  stopGenerating(details: { id?: string }): boolean;
  models(details: object): string[];
  buttons(details: { buttons: Button[] }): void;
  saveSettings(details: { settings: Variables }): void;
}

/** Makes one of the requests that `Requests` lists. */
export type Requester<Requests extends Record<keyof Requests, (details: never) => unknown>> = <
  Name extends keyof Requests,
>(
  action: Name,
  details: Parameters<Requests[Name]>[0],
) => Promise<ReturnType<Requests[Name]>>;
