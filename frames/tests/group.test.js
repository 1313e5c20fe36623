import assert from "node:assert/strict";
import { after, test } from "node:test";
import { card, startWorld, tap } from "./harness.js";

const world = await startWorld();
after(() => world.stop());

test("each speaker has their own display rules, and a tap calls one", async () => {
  const rule = (replaceString) => ({ findRegex: "/WORD/", replaceString, placement: [2], markdownOnly: true });
  const first = await world.admin("POST", "library", card({ rules: [rule("as the first says it")] }));
  const second = await world.admin("POST", "library", card({ rules: [rule("as the second says it")] }));
  await world.admin("PUT", "profiles/pair", {
    members: [{ card: first.id }, { card: second.id }],
    group: { order: "list" },
  });
  const chat = world.chatWith("pair");
  world.upstream.replies.push("One WORD.", "Two WORD.");
  await chat.say("Hello, both.");

  const page = await chat.openStage();
  await page.getByText("One as the first says it.").waitFor();
  await page.getByText("Two as the second says it.").waitFor();
  world.upstream.replies.push("Three WORD.");
  await tap(page.locator("#members").getByRole("button", { name: second.name }));
  await page.getByText("Three as the second says it.").waitFor();
  assert.equal(world.upstream.requests.length, 3);
});
