// An editor's tabs, and which of them holds a place in the document.

import {
  BookOpen,
  Braces,
  Code,
  History,
  Info,
  Layers,
  ListChecks,
  MessageCircle,
  Replace,
  SlidersHorizontal,
  Type,
  UserRound,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Json } from "../forms/index.ts";
import { type Members, valueAt } from "./members.ts";

export const SECTION_ICONS = {
  character: UserRound,
  greetings: MessageCircle,
  instructions: ListChecks,
  lore: BookOpen,
  rules: Replace,
  scripts: Code,
  about: Info,
  entries: BookOpen,
  book: SlidersHorizontal,
  modules: Layers,
  sampling: SlidersHorizontal,
  texts: Type,
  persona: UserRound,
  source: Braces,
  revisions: History,
};

export type SectionId = keyof typeof SECTION_ICONS;

/** What an editor's sections work on. */
export interface Subject {
  document: Members;
  /** The index of the list member to open, when a finding has led here. */
  opened?: number;
  /** A card's portrait, which is saved apart from the document. */
  portrait: ComponentChildren;
}

/** An editor's tabs, in order. */
export type Sections = Partial<Record<SectionId, () => ComponentChildren>>;

interface Place {
  section?: SectionId;
  index?: number;
}

/** The first that matches a JSON Pointer counts. */
const SECTIONS_BY_POINTER: [RegExp, SectionId][] = [
  [/\/character_book\/|\/extensions\/world$/, "lore"],
  [/^(\/data)?\/entries\//, "entries"],
  [/\/regex_scripts\/|^\/\d+(\/|$)/, "rules"],
  [/\/(tavern_helper|TavernHelper_scripts)\//, "scripts"],
  [/\/prompts\//, "modules"],
  [/first_mes|greetings/, "greetings"],
  [/system_prompt|post_history|depth_prompt/, "instructions"],
  [/_(format|prompt|prefill)$/, "texts"],
  [/creator_notes/, "about"],
];

/** Returns where the member at a JSON Pointer is edited. */
export function placeOf(pointer: string, document: Json): Place {
  const section = SECTIONS_BY_POINTER.find(([pattern]) => pattern.test(pointer))?.[1];
  const steps = pointer.split("/").slice(1);
  const memberAt = steps.findIndex((step, index) => /^\d+$/.test(step) || steps[index - 1] === "entries");
  if (memberAt < 0) return { section };
  const list = memberAt === 0 ? document : valueAt(document, steps.slice(0, memberAt).join("."));
  return { section, index: Object.keys(list ?? {}).indexOf(steps[memberAt]) };
}
