// Where a profile's page is.

import { href, isPlayer } from "../shell/index.ts";

/** Returns the address of a profile as `player` has it, since they may have one that the admin lacks. */
export const profileAddress = (profile: string, player?: string | null) =>
  player && !isPlayer ? href`#/players/${player}/profiles/${profile}` : href`#/profiles/${profile}`;
