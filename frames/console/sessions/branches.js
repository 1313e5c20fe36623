// Walking a Session's tree.

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @param {Dict} session */
export function branchesOf({ nodes, newest: head }) {
  /** @type {Map<number, Dict>} */
  const byId = new Map(nodes.map((/** @type {Dict} */ node) => [node.id, node]));
  /** @type {Map<number | null, Dict[]>} */
  const children = Map.groupBy(nodes, ({ parent }) => parent);

  /** @type {(id: number) => Dict[]} The messages from the first down to this one. */
  function pathTo(id) {
    const path = [];
    for (let node = byId.get(id); node && node.parent !== null; node = byId.get(node.parent)) path.push(node);
    return path.reverse();
  }

  const current = new Set(pathTo(head).map(({ id }) => id));

  /** @type {(id: number) => number} Where the story through this message ends: at the head, or else at its newest. */
  function endBelow(id) {
    if (current.has(id)) return head;
    let end = id;
    for (let next = children.get(end)?.at(-1); next; next = children.get(end)?.at(-1)) end = next.id;
    return end;
  }

  /** @type {(node: Dict) => Dict[]} The message and those that were written in its place. */
  const versionsOf = ({ parent }) => children.get(parent)?.filter(({ origin }) => origin !== "retraction") ?? [];

  return { byId, hasForks: current.size < nodes.length - 1, endBelow, versionsOf };
}

/** @typedef {ReturnType<typeof branchesOf>} Branches */
