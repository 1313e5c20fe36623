// The links to the sections, and the language switch: a side bar, or on a phone a bar above and one below.

import {
  BookOpenText,
  CircleHelp,
  CircleUserRound,
  Drama,
  Languages,
  LibraryBig,
  type LucideIcon,
  PlugZap,
  SlidersHorizontal,
  Smartphone,
  UsersRound,
} from "lucide-preact";
import { language, languageName, LANGUAGES, setLanguage, t } from "../../common/words.js";
import { isPlayer } from "../shell/role.ts";
import type { Section } from "../shell/route.ts";

const ICONS: Record<Section, LucideIcon> = {
  sessions: BookOpenText,
  library: LibraryBig,
  profiles: SlidersHorizontal,
  connect: Smartphone,
  providers: PlugZap,
  players: UsersRound,
  account: CircleUserRound,
  help: CircleHelp,
};
const OWN_SECTIONS: Section[] = isPlayer ? ["account"] : ["connect", "providers", "players"];
const SECTIONS: Section[] = ["sessions", "library", "profiles", ...OWN_SECTIONS, "help"];

export function Navigation({ current, hasLinks }: { current: Section | undefined; hasLinks: boolean }) {
  return (
    <header class={hasLinks ? "masthead with-links" : "masthead"}>
      <a class="brand" href="#/">
        <span class="brand-mark">
          <Drama aria-hidden />
        </span>
        agentrp
      </a>
      {hasLinks && (
        <nav aria-label={t("shell-sections")}>
          {SECTIONS.map((section) => (
            <SectionLink key={section} section={section} isCurrent={section === current} />
          ))}
        </nav>
      )}
      <LanguageSwitch />
    </header>
  );
}

function SectionLink({ section, isCurrent }: { section: Section; isCurrent: boolean }) {
  const Icon = ICONS[section];
  return (
    <a href={`#/${section}`} aria-current={isCurrent ? "page" : undefined}>
      <Icon aria-hidden />
      {t(`shell-section-${section}`)}
    </a>
  );
}

function LanguageSwitch() {
  return (
    <label class="language-switch">
      <Languages aria-hidden />
      <select
        aria-label={t("shell-language")}
        value={language()}
        onChange={(event) => setLanguage(event.currentTarget.value)}
      >
        {LANGUAGES.map((tag) => (
          <option key={tag} value={tag} lang={tag}>
            {languageName(tag)}
          </option>
        ))}
      </select>
    </label>
  );
}
