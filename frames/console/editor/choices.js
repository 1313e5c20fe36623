// Choices that several editors offer.

/** @type {[unknown, string][]} */
export const ROLES = [
  ["system", "System"],
  ["user", "User"],
  ["assistant", "Assistant"],
];

/** @type {[unknown, string][]} */
export const NUMBERED_ROLES = ROLES.map(([, words], number) => [number, words]);
