// Regex rules. Writes change only the Session's own copy.

/** @import { Owner, Rule, Topics } from "./requests.d.ts" */
/** @typedef {import("./host.js").Dict} Dict */
/** @typedef {{type?: Owner | "all", scope?: Owner | "all", enable_state?: string}} Which */

/** @type {Rule["sources"]} */
const SOURCES = ["user", "assistant", "lore"];

/** @type {(listed: Topics["rules"][number]) => Dict} */
function toPublic({ owner, rule }) {
  const reads = (/** @type {Rule["sources"][number]} */ source) => rule.sources.includes(source);
  return {
    id: rule.id,
    script_name: rule.name,
    enabled: rule.enabled,
    scope: owner,
    run_on_edit: false,
    find_regex: rule.find,
    replace_string: rule.replace,
    trim_strings: [...rule.trims],
    min_depth: rule.min_depth,
    max_depth: rule.max_depth,
    source: {
      user_input: reads("user"),
      ai_output: reads("assistant"),
      slash_command: false,
      world_info: reads("lore"),
    },
    destination: { display: rule.display, prompt: rule.prompt },
  };
}

/** @type {(shown: Dict, stored?: Rule) => Rule} */
function fromPublic(
  {
    id,
    script_name,
    enabled,
    find_regex,
    replace_string,
    trim_strings,
    min_depth,
    max_depth,
    source = {},
    destination = {},
  },
  stored,
) {
  const isRead = { user: source.user_input, assistant: source.ai_output, lore: source.world_info };
  return {
    ...stored,
    id,
    name: script_name,
    enabled,
    find: find_regex,
    replace: replace_string,
    min_depth,
    max_depth,
    display: Boolean(destination.display),
    prompt: Boolean(destination.prompt),
    trims: Array.isArray(trim_strings) ? trim_strings : [],
    sources: SOURCES.filter((name) => isRead[name]),
  };
}

/** @type {(which: Which) => Owner[]} */
function owners({ type, scope = "all" }) {
  const owner = type ?? scope;
  return owner === "all" ? ["global", "character"] : [owner];
}

/** @param {import("./host.js").Host} host */
export function ruleFunctions(host) {
  /** @type {(which?: Which) => Dict[]} */
  function getTavernRegexes(which = {}) {
    const rules = host
      .read("rules")
      .filter(({ owner }) => owners(which).includes(owner))
      .map(toPublic);
    return rules.filter(({ enabled }) => which.enable_state !== (enabled ? "disabled" : "enabled"));
  }

  /** @type {(shown: Dict[], which?: Which) => Promise<void>} */
  async function replaceTavernRegexes(shown, which = {}) {
    const all = host.read("rules");
    for (const owner of owners(which)) {
      const own = shown.filter(({ scope }) => owners(which).length === 1 || scope === owner);
      const rules = own.map((rule) => fromPublic(rule, all.find((listed) => listed.rule.id === rule.id)?.rule));
      all.splice(
        0,
        all.length,
        ...all.filter((listed) => listed.owner !== owner),
        ...rules.map((rule) => ({ owner, rule })),
      );
      await host.request("edit", { rules: { owner, rules } });
    }
  }

  return {
    getTavernRegexes,
    replaceTavernRegexes,
    isCharacterTavernRegexesEnabled: () => true,

    /** @type {(update: (rules: Dict[]) => Dict[] | Promise<Dict[]>, which?: Which) => Promise<Dict[]>} */
    async updateTavernRegexesWith(update, which = {}) {
      await replaceTavernRegexes(await update(getTavernRegexes({ ...which, enable_state: "all" })), which);
      return getTavernRegexes(which);
    },
  };
}
