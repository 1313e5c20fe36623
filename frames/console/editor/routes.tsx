import type { Route } from "../shell/index.ts";
import "./editor.css";
import { EditPage, NewItemPage } from "./pages.tsx";

export const routes: Route[] = [
  { path: "/edit/:id", section: "library", page: EditPage },
  { path: "/new/:id", section: "library", page: NewItemPage },
];
