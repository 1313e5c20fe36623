// The pages that connect providers and chat clients.

import "./setup.css";

import type { Route } from "../shell/index.ts";
import { ConnectedPage } from "./first-start.tsx";
import { HelpPage } from "./help.tsx";
import { ProvidersPage } from "./list.tsx";
import { ProviderPage } from "./page.tsx";

export const routes: Route[] = [
  { path: "/providers", section: "providers", page: ProvidersPage, only: "admin" },
  { path: "/providers/:id", section: "providers", page: ProviderPage, only: "admin" },
  { path: "/new-provider", section: "providers", page: ProviderPage, only: "admin" },
  { path: "/connected", section: "providers", page: ConnectedPage, only: "admin" },
  { path: "/help", section: "help", page: HelpPage },
];
