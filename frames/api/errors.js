// The card API's failures that a player may be shown.

/** The stage words it from its code, in the player's language. Card code and the sandbox read its message. */
export class ApiError extends Error {
  /**
   * @param {"unsupported" | "no-such-book" | "unasked"} code
   * @param {string} subject What it is about.
   * @param {string} message
   */
  constructor(code, subject, message) {
    super(message);
    this.code = code;
    this.subject = subject;
  }
}

/** @type {(name: string) => ApiError} Returns the error for a part of Tavern Helper that we lack. */
export const unsupported = (name) => new ApiError("unsupported", name, `${name} is not supported`);
