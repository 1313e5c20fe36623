// World books, in Tavern Helper's current shape and its older one. Writes change only the Session's own copy.

import { ApiError } from "./errors.js";
import { merged } from "./paths.js";

/** @import { Entry } from "./requests.d.ts" */
/** @typedef {import("./host.js").Dict} Dict */

/** @type {Record<string, string>} */
const POSITIONS = {
  before_character: "before_character_definition",
  after_character: "after_character_definition",
  examples_top: "before_example_messages",
  examples_bottom: "after_example_messages",
  note_top: "before_author_note",
  note_bottom: "after_author_note",
  depth: "at_depth",
};

/** @type {(entry: Entry) => Dict} The result shares no object with the entry. */
function toPublic({
  uid,
  title,
  enabled,
  constant,
  keys,
  secondary_keys,
  logic,
  scan_depth,
  position,
  order,
  content,
  probability,
  recursion,
  timing,
}) {
  return {
    uid,
    name: title,
    enabled,
    strategy: {
      type: constant ? "constant" : "selective",
      keys: [...keys],
      keys_secondary: { logic, keys: [...secondary_keys] },
      scan_depth: scan_depth ?? "same_as_global",
    },
    position: {
      type: POSITIONS[position.at] ?? position.at,
      role: position.at === "depth" ? position.role : "system",
      depth: position.at === "depth" ? position.depth : 4,
      order,
    },
    content,
    probability,
    recursion: {
      prevent_incoming: recursion.excluded,
      prevent_outgoing: recursion.prevents,
      delay_until: recursion.delay_level || null,
    },
    effect: { sticky: timing.sticky || null, cooldown: timing.cooldown || null, delay: timing.delay || null },
  };
}

/** @type {(shown: Dict, stored: Entry["position"]) => Entry["position"]} */
function positionFromPublic({ type, depth, role }, stored) {
  const at = Object.keys(POSITIONS).find((own) => POSITIONS[own] === type) ?? stored.at;
  if (at === "depth") return { at, depth, role };
  return at === stored.at ? stored : /** @type {Entry["position"]} */ ({ at });
}

/** @type {(shown: Dict, stored: Entry) => Entry} */
function fromPublic(shown, stored) {
  const { uid, name, enabled, strategy, position, content, probability, recursion, effect } = merged(
    toPublic(stored),
    shown,
  );
  return {
    ...stored,
    uid,
    title: name,
    enabled,
    content,
    probability,
    order: position.order,
    constant: strategy.type === "constant",
    keys: strategy.keys.map(String),
    secondary_keys: strategy.keys_secondary.keys.map(String),
    logic: strategy.keys_secondary.logic,
    scan_depth: typeof strategy.scan_depth === "number" ? strategy.scan_depth : null,
    position: positionFromPublic(position, stored.position),
    recursion: {
      excluded: recursion.prevent_incoming,
      prevents: recursion.prevent_outgoing,
      delay_level: recursion.delay_until ?? 0,
    },
    timing: { sticky: effect.sticky ?? 0, cooldown: effect.cooldown ?? 0, delay: effect.delay ?? 0 },
  };
}

/** @type {Omit<Entry, "uid">} */
const BLANK = {
  title: "",
  content: "",
  enabled: true,
  constant: true,
  keys: [],
  secondary_keys: [],
  logic: "and_any",
  order: 100,
  probability: 100,
  position: { at: "before_character" },
  recursion: { excluded: false, prevents: false },
  timing: {},
};

/** @type {(entry: Dict) => Dict} */
function toOld({ uid, name, enabled, strategy, position, content, probability }) {
  const place = position.type === "at_depth" ? `at_depth_as_${position.role}` : position.type;
  const keys = {
    keys: strategy.keys,
    key: strategy.keys,
    filters: strategy.keys_secondary.keys,
    logic: strategy.keys_secondary.logic,
  };
  return {
    uid,
    comment: name,
    enabled,
    type: strategy.type,
    position: place,
    depth: position.depth,
    order: position.order,
    probability,
    content,
    ...keys,
  };
}

/** @type {(entry: Dict) => Dict} */
function fromOld({ uid, comment, enabled, type, position, depth, order, probability, content, keys, filters, logic }) {
  const [place, role] = position?.split("_as_") ?? [];
  return {
    uid,
    name: comment,
    enabled,
    content,
    probability,
    strategy: { type, keys, keys_secondary: { keys: filters, logic } },
    position: { type: place, role, depth, order },
  };
}

/**
 * @param {import("./host.js").Host} host
 * @param {(event: string, ...args: any[]) => Promise<void>} eventEmit
 */
export function loreFunctions(host, eventEmit) {
  const names = () => host.read("books").map((book) => book.name);
  const { primaryBook: primary } = host.setting;
  const additional = () => names().filter((name) => name !== primary);

  /** @type {(name: string) => {entries: Entry[]}} */
  function book(name) {
    const found = host.read("books").find((book) => book.name === name);
    if (!found) throw new ApiError("no-such-book", name, `there is no world book named "${name}"`);
    return found;
  }

  /** @type {(name: string) => Promise<Dict[]>} */
  const getWorldbook = async (name) => book(name).entries.map(toPublic);

  /** @type {(name: string, update: (entries: Dict[]) => Dict[] | Promise<Dict[]>) => Promise<Dict[]>} */
  async function updateWorldbookWith(name, update) {
    const wanted = await update(await getWorldbook(name));
    const before = new Map(book(name).entries.map((entry) => [entry.uid, entry]));
    let spare = Math.max(-1, ...before.keys(), ...wanted.map((entry) => entry.uid ?? -1));
    const after = wanted.map((entry) =>
      fromPublic(entry, before.get(entry.uid) ?? { ...BLANK, uid: entry.uid ?? ++spare }),
    );
    const put = after.filter((entry) => JSON.stringify(entry) !== JSON.stringify(before.get(entry.uid)));
    const gone = [...before.keys()].filter((uid) => after.every((entry) => entry.uid !== uid));
    book(name).entries = after;
    if (put.length + gone.length > 0) {
      await host.request("edit", { book: { name, put, delete: gone } });
      const entries = Object.fromEntries((await getLorebookEntries(name)).map((entry) => [entry.uid, entry]));
      await eventEmit("worldinfo_updated", name, { entries });
    }
    return getWorldbook(name);
  }

  /** @type {(name: string) => Promise<Dict[]>} */
  const getLorebookEntries = async (name) => (await getWorldbook(name)).map(toOld);

  return {
    getWorldbook,
    updateWorldbookWith,
    getLorebookEntries,
    getWorldbookNames: names,
    getGlobalWorldbookNames: () => [],
    getChatWorldbookName: () => null,
    getCharWorldbookNames: () => ({ primary, additional: additional() }),
    getCharLorebooks: () => ({ primary, additional: additional() }),
    getCurrentCharPrimaryLorebook: () => primary,

    /** @type {(name: string, entries: Dict[]) => Promise<unknown>} */
    replaceWorldbook: (name, entries) => updateWorldbookWith(name, () => entries),

    /** @type {(name: string, added: Dict[]) => Promise<Dict>} */
    async createWorldbookEntries(name, added) {
      const worldbook = await updateWorldbookWith(name, (entries) => [
        ...entries,
        ...added.map((entry) => ({ ...entry, uid: undefined })),
      ]);
      return { worldbook, new_entries: worldbook.slice(worldbook.length - added.length) };
    },

    /** @type {(name: string, isUnwanted: (entry: Dict) => boolean) => Promise<Dict>} */
    async deleteWorldbookEntries(name, isUnwanted) {
      const deleted = (await getWorldbook(name)).filter(isUnwanted);
      return {
        worldbook: await updateWorldbookWith(name, (entries) => entries.filter((entry) => !isUnwanted(entry))),
        deleted_entries: deleted,
      };
    },

    /** @type {(name: string, changes: Dict[]) => Promise<Dict[]>} */
    async setLorebookEntries(name, changes) {
      const changed = (/** @type {Dict} */ entry) =>
        changes
          .filter(({ uid }) => uid === entry.uid)
          .map(fromOld)
          .reduce(merged, entry);
      return (await updateWorldbookWith(name, (entries) => entries.map(changed))).map(toOld);
    },
  };
}
