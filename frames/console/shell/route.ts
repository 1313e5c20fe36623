// How an area offers its pages.

import type { ComponentType } from "preact";
import type { Role } from "./role.ts";

export type Section = "sessions" | "library" | "profiles" | "connect" | "providers" | "players" | "account" | "help";

export interface PageProps {
  /** What `:id` stands for in the address, decoded. It is empty if the address has none. */
  id: string;
  /** What `:part` stands for, in the address of something that belongs to `id`. */
  part?: string;
}

export interface Route {
  /** The address after `#`, such as `/library`, `/library/:id` or `/new-profile/:id?`. */
  path: string;
  /** The link of the navigation that is marked while the page shows. */
  section: Section;
  page: ComponentType<PageProps>;
  /** The one role that has this page. By default both have it. */
  only?: Role;
}
