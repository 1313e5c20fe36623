// The page that connects a chat client, a site or a phone.

import "./connect.css";

import type { Route } from "../shell/index.ts";
import { ConnectPage } from "./page.tsx";

export const routes: Route[] = [{ path: "/connect", section: "connect", page: ConnectPage, only: "admin" }];
