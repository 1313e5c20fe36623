// Settings that are inherited until they are set: a profile's from the defaults, and those from the built-in values.

import type { Schemas } from "../shell/index.ts";

type Resolved = Schemas["ResolvedProfile"];
type Dotted<Section extends "world_info" | "memory"> = {
  [Name in keyof Resolved[Section] & string as `${Section}.${Name}`]: Resolved[Section][Name];
};

/** Every setting, under the name that `own` has for it. A persona from the library is its id. */
export type Settings = Omit<
  Resolved,
  "own" | "without" | "shared" | "persona" | "persona_id" | "world_info" | "memory"
> &
  Dotted<"world_info"> &
  Dotted<"memory"> & { persona: string | Schemas["Persona"] };

export type SettingName = keyof Settings;

/** What is set here, and the inherited library ids that are left out. */
export type Overrides = Partial<Settings> & { without: string[] };

const LISTS = ["books", "regex", "scripts"] as const;

function dotted<Section extends "world_info" | "memory">(resolved: Resolved, section: Section): Dotted<Section> {
  const members = Object.entries(resolved[section]).map(([name, value]) => [`${section}.${name}`, value]);
  return Object.fromEntries(members) as Dotted<Section>;
}

export const settingsOf = (resolved: Resolved): Settings => ({
  ...resolved,
  ...dotted(resolved, "world_info"),
  ...dotted(resolved, "memory"),
  persona: resolved.persona_id ?? resolved.persona,
});

export function overridesOf(resolved: Resolved): Overrides {
  const own = Object.entries(settingsOf(resolved)).filter(([name]) => resolved.own.includes(name));
  return { ...Object.fromEntries(own), without: resolved.without };
}

/** Returns only what is set here, so that a default that changed meanwhile is not copied into the profile. */
export function bodyFor({ without, ...fields }: Overrides): Schemas["ProfileForm"] {
  const entries = Object.entries(fields);
  const section = (prefix: string) =>
    Object.fromEntries(
      entries.filter(([name]) => name.startsWith(prefix)).map(([name, value]) => [name.slice(prefix.length), value]),
    );
  return {
    ...Object.fromEntries(entries.filter(([name]) => !name.includes("."))),
    world_info: section("world_info."),
    memory: section("memory."),
    own: Object.keys(fields),
    without,
  };
}

/** Returns the values in effect. */
export function effective(inherited: Settings, { without, ...fields }: Overrides): Settings {
  const kept = { ...inherited };
  for (const name of LISTS) kept[name] = inherited[name].filter((id) => !without.includes(id));
  if (kept.preset && without.includes(kept.preset)) kept.preset = null;
  if (typeof kept.persona === "string" && without.includes(kept.persona)) kept.persona = {};
  return { ...kept, ...fields };
}

/** Returns the library ids that a setting holds, of those that `without` can name. */
function idsIn(settings: Settings, name: SettingName): string[] {
  if (![...LISTS, "preset", "persona"].includes(name)) return [];
  return [settings[name]].flat().filter((id) => typeof id === "string");
}

export function isOverridden(inherited: Settings, overrides: Overrides, name: SettingName): boolean {
  return name in overrides || idsIn(inherited, name).some((id) => overrides.without.includes(id));
}

export function withSetting<Name extends SettingName>(
  inherited: Settings,
  overrides: Overrides,
  name: Name,
  value: Settings[Name],
): Overrides {
  const changed = { ...withInherited(inherited, overrides, name), [name]: value };
  // A list is joined to the inherited one, where any other value takes the inherited one's place.
  if (Array.isArray(value)) {
    const kept: unknown[] = value;
    changed.without = [...changed.without, ...idsIn(inherited, name).filter((id) => !kept.includes(id))];
  }
  return changed;
}

export function withInherited(inherited: Settings, overrides: Overrides, name: SettingName): Overrides {
  const changed = { ...overrides, without: overrides.without.filter((id) => !idsIn(inherited, name).includes(id)) };
  delete changed[name];
  return changed;
}
