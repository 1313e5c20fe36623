import type { Route } from "../shell/index.ts";
import { ItemPage } from "./item.tsx";
import { LibraryPage } from "./list.tsx";

export const routes: Route[] = [
  { path: "/library", section: "library", page: LibraryPage },
  { path: "/library/:id", section: "library", page: ItemPage },
];
