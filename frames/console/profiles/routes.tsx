import "./profiles.css";

import type { Route } from "../shell/index.ts";
import { ProfilesPage } from "./list.tsx";
import { NewGroupPage, NewProfilePage } from "./new.tsx";
import { DefaultsPage, PlayersProfilePage, ProfilePage } from "./page.tsx";

export const routes: Route[] = [
  { path: "/profiles", section: "profiles", page: ProfilesPage },
  { path: "/profiles/:id", section: "profiles", page: ProfilePage },
  { path: "/new-profile/:id?", section: "profiles", page: NewProfilePage },
  { path: "/new-group", section: "profiles", page: NewGroupPage },
  { path: "/defaults", section: "profiles", page: DefaultsPage, only: "admin" },
  { path: "/players/:id/profiles/:part", section: "players", page: PlayersProfilePage, only: "admin" },
];
