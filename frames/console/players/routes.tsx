import "./players.css";

import type { Route } from "../shell/index.ts";
import { AccountPage } from "./account.tsx";
import { PlayersPage } from "./list.tsx";
import { NewPlayerPage } from "./new.tsx";
import { PlayerPage } from "./page.tsx";

export const routes: Route[] = [
  { path: "/players", section: "players", page: PlayersPage, only: "admin" },
  { path: "/players/:id", section: "players", page: PlayerPage, only: "admin" },
  { path: "/new-player", section: "players", page: NewPlayerPage, only: "admin" },
  { path: "/account", section: "account", page: AccountPage, only: "player" },
  // A player's defaults hold only their persona.
  { path: "/defaults", section: "account", page: AccountPage, only: "player" },
];
