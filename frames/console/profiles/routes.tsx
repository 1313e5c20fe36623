import type { Route } from "../shell/index.ts";

export const routes: Route[] = [];
