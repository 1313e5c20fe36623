// What every page stands on: the API, fetching, the address, the role and words.

export { RequestError } from "../../common/request.js";
export { t } from "../../common/words.js";
export { href, pageExit, setParams, useParam } from "./address.ts";
export { api, bodyOf, probe, type Schemas, versioned } from "./api.ts";
export { freeName } from "./names.ts";
export { FOLLOW, refresh, refreshed } from "./queries.ts";
export { isPlayer } from "./role.ts";
export type { PageProps, Route } from "./route.ts";
export { secretError, tidySecret } from "./token.ts";
export { download, upload } from "./transfers.ts";
export { mayLeave, useUnsavedGuard } from "./unsaved.ts";
