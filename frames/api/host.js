// The small interface under the card API. The sandbox and the stage's frames each provide one.

/** @import { ApiRequests, Requester, Scope, Setting, Topics, Variables } from "./requests.js" */

/** @typedef {Record<string, any>} Dict An object that card code passes or gets, in whatever shape Tavern Helper allows. */

/**
 * @typedef {object} Host
 * @property {Setting} setting
 * @property {() => {script?: string, messageId?: number}} identity Whose code is running.
 * @property {<Topic extends keyof Topics>(topic: Topic) => Topics[Topic]} read The host's own list, not a copy.
 * @property {(scope: Scope, messageId?: number) => Variables} variables The host's own object, not a copy.
 * @property {(scope: Scope, variables: Variables, messageId?: number) => void} setVariables
 * @property {(text: string) => string} macros
 * @property {Requester<ApiRequests>} request Rejects what this host cannot do.
 * @property {(event: string, args: unknown[]) => void} broadcast Tells other frames of an event.
 * @property {(error: unknown) => void} report
 */

export {};
