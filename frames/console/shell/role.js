// Whose console this is. A player's is the same page at another address, with fewer sections.

export const isPlayer = location.pathname.startsWith("/player");

/** Where this console's API is. */
export const API = isPlayer ? "/player/api" : "/admin/api";
