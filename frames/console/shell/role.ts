// Whose console this is. A player's is the same page at another address, with fewer sections.

export const isPlayer = location.pathname.startsWith("/player");

export const ROLE = isPlayer ? "player" : "admin";

export type Role = typeof ROLE;

/** Where this console's API is. */
export const API = `/${ROLE}/api`;
