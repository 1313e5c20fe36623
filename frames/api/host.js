// The small interface under the card API. The sandbox and the stage's frames each provide one.

/** @typedef {Record<string, any>} Dict */
/** @typedef {"global" | "preset" | "character" | "chat" | "message" | "script"} Scope */

/**
 * @typedef {object} Message
 * @property {"system" | "user" | "assistant" | "tool"} role
 * @property {string} text
 * @property {string[]} [swipes] For the first message: every greeting.
 * @property {number} [swipe]
 */

/**
 * @typedef {object} Host
 * @property {{character: string, user: string, primaryBook: string | null}} setting
 * @property {() => {script?: string, messageId?: number}} identity Whose code is running.
 * @property {(topic: "messages" | "books" | "rules" | "scripts") => any[]} read The host's own list, not a copy.
 * @property {(scope: Scope, messageId?: number) => Dict} variables The host's own object, not a copy.
 * @property {(scope: Scope, variables: Dict, messageId?: number) => void} setVariables
 * @property {(text: string) => string} macros
 * @property {(action: string, details: Dict) => Promise<any>} request Rejects what this host cannot do.
 * @property {(event: string, args: any[]) => void} broadcast Tells other frames of an event.
 * @property {(error: unknown) => void} report
 */

export {};
