// All that passes between a card's frame and the page that holds it.

import type { ApiRequests, Message, Scope, Setting, Variables } from "../api/requests.d.ts";
import type { components } from "../generated/stage.d.ts";

type Schemas = components["schemas"];

export type FrameKind = "frontend" | "styled" | "script";
/** What set off some code. `sandbox` is work that the sandbox's copy of the script does too. */
export type CauseKind = "sandbox" | "player" | "frame";

/** What a frame may know of the story. */
export interface Snapshot {
  setting: Setting;
  variables: Record<Scope, Variables>;
  /** A frontend gets only its own, and the greetings. */
  messages: (Message | undefined)[];
  /** Left out if the frame has it already, or has no use for it. */
  content?: Schemas["StoryContent"];
}

export interface SharedGlobal {
  name: string;
  value: unknown;
  cause?: CauseKind;
}

/** What only some frames start with. */
export interface StartDetails extends Partial<Pick<Schemas["ReadyScript"], "isClassic" | "storage" | "settings">> {
  /** The character's picture, as a data URL. */
  portrait?: string;
  /** What a card gets for `100vh`, in pixels. */
  viewportHeight?: number;
}

/** A frame's work, which the page sends once. */
export interface Start {
  kind: FrameKind;
  /** Its Content Security Policy. */
  policy: string;
  /** For a script, its source. */
  html: string;
  modules: Record<string, Schemas["FrameModule"]>;
  /** A styled frame runs no card code, and has none. */
  snapshot?: Snapshot;
  identity: { script?: string; messageId?: number };
  /** What scripts have shared so far. */
  globals: SharedGlobal[];
  details: StartDetails;
}

/** A frame's report of its state. After an `error` it runs on. With `unloaded`, a library of ours did not arrive. */
export interface Lifecycle {
  state: "ready" | "replaced" | "error" | "failed" | "timeout" | "unloaded";
  message?: string;
  /** For an error of the card API that the page has words for, and the name that it is about. */
  code?: string;
  subject?: string;
  line?: string;
  cause?: CauseKind;
}

export interface GlobalCall {
  name: string;
  path: string[];
  args: unknown[];
  cause: CauseKind;
}

export interface CardEvent {
  name: string;
  args: unknown[];
  cause: CauseKind;
}

/** What a frame sends. Card code can send anything, so the page and the proxy check all that they rely on. */
export interface Requests extends ApiRequests {
  lifecycle(details: Lifecycle): void;
  size(details: { height: number; hasContent: boolean }): void;
  blocked(details: { class: Schemas["ResourceClass"]; url: string }): void;
  /** A click on the element at `index` of what a script drew. */
  click(details: { index: number; clickCount: number }): void;
  /** Nothing in the script listens for the button that was pressed. */
  unheard(details: object): void;
  phone(details: object): void;
  override(details: { messageId: number; html: string; replaces: boolean }): void;
  openWindow(details: { url: string }): void;
  send(details: object): void;
  store(details: { before: Variables; after: Variables }): void;
  variables(details: { scope: Scope; messageId?: number; before: Variables; after: Variables }): void;
  emit(details: CardEvent): void;
  shareGlobal(details: SharedGlobal): void;
  callGlobal(details: GlobalCall): unknown;
  globalResult(details: { call: number; result?: unknown; error?: string }): void;
}

export type DetailsOf<Name extends keyof Requests> = Parameters<Requests[Name]>[0];

/** A request on its way. One with no `id` wants no answer. */
export interface Envelope {
  id?: number;
  action: string;
  json: string;
  hasGesture: boolean;
}

export interface Answer {
  id: number;
  result?: unknown;
  error?: string;
  /** Whether the player knows why it was refused, so that it is no failure of the card's. */
  isExplained?: boolean;
}

/** What the page sends unasked, by name. */
export interface Notifications {
  snapshot: { snapshot: Snapshot; cause: CauseKind };
  event: CardEvent;
  button: { name: string; clickCount: number };
  global: SharedGlobal;
  callGlobal: GlobalCall & { call: number };
  replace: { html: string };
  overrideClick: { messageId: number; index: number; clickCount: number };
  openPhone: null;
}
