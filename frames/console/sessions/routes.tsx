import type { Route } from "../shell/index.ts";
import { HomePage } from "./home.tsx";
import { SessionPage } from "./page.tsx";

export const routes: Route[] = [
  { path: "/sessions", section: "sessions", page: HomePage },
  { path: "/sessions-of/:id", section: "sessions", page: HomePage },
  { path: "/sessions/:id", section: "sessions", page: SessionPage },
];
