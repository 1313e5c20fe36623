// The three-way merge of an edited state with what turns have changed meanwhile.

import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";

// Node.js 20 cannot read TypeScript.
const entryPoints = [`${import.meta.dirname}/../console/sessions/merge.ts`];
const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
const { changesBetween, merge } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

const CASES = [
  // What it shows, the base, mine, theirs, the result, and whether they clash.
  ["other members", { a: 1, b: 1 }, { a: 2, b: 1 }, { a: 1, b: 3 }, { a: 2, b: 3 }, false],
  ["a removal and an addition", { a: 1 }, {}, { a: 1, b: 2 }, { b: 2 }, false],
  ["one value", 1, 2, 3, 2, true],
  ["the same change", 1, 2, 2, 2, false],
  ["a group that they removed", { a: { b: 1 } }, { a: { b: 2 } }, {}, { a: { b: 2 } }, true],
  ["items that both added", ["a"], ["a", "m"], ["a", "t"], ["a", "t", "m"], false],
  ["items that both removed", ["a", "b", "c"], ["b", "c"], ["a", "b"], ["b"], false],
  ["an item that has moved", ["a", "b"], ["a", "B"], ["b"], ["B"], false],
  ["equal items in their places", [0, 0, 0], [0, 0, 5], [3, 0, 0, 1], [3, 0, 5, 1], false],
  ["one of several equal items", [10, 10, 10], [10, 10, 15], [10, 10, 8], [10, 10, 15], true],
  ["one of several equal items, in a list that grew", [0, 0], [0, 5], [0, 3, 1], [0, 5], true],
  ["members of one item", [{ a: 1, b: 1 }], [{ a: 2, b: 1 }], [{ a: 1, b: 3 }], [{ a: 2, b: 3 }], false],
  ["a pair’s value", [1, "text"], [2, "text"], [3, "text"], [2, "text"], true],
  ["a name that objects inherit", {}, { constructor: 1 }, { b: 2 }, { b: 2, constructor: 1 }, false],
];

for (const [name, base, mine, theirs, expected, clashes] of CASES) {
  test(`merging ${name}`, () => {
    const merged = merge({ base: { base }, mine: { base: mine }, theirs: { base: theirs } });
    assert.deepEqual([merged.value.base, merged.clashes.length > 0], [expected, clashes]);
  });
}

test("changes are as small as they can be", () => {
  const changes = changesBetween({ a: [1, "text"], b: [1], c: 1 }, { a: [2, "text"], b: [1, 2] });
  assert.deepEqual(changes, [
    { path: ["a", "0"], before: 1, value: 2 },
    { path: ["b"], before: [1], value: [1, 2] },
    { path: ["c"], before: 1, value: undefined },
  ]);
});
