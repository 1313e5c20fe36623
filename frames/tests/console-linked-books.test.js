// A card's linked book, in the editor, a profile and an upload.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { button, drop, link, openAt, pick, tidyUp, writeFiles } from "./console-helpers.js";
import { book, card, eventually, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

const prompt = (page) => page.getByRole("group", { name: "Prompt", exact: true });

function linking(name, parts = {}) {
  const made = card(parts);
  made.data.extensions = { ...made.data.extensions, world: name };
  return made;
}

async function played(id) {
  await world.chatWith(id).say(`Hello, ${performance.now()}.`, "Evening.");
  return world.prompt().match(/LORE-\w+/g);
}

test("the Lore tab shows the lore that plays, and the link is a choice from the library", async () => {
  await world.add(book("Harbour", "LORE-HARBOUR"));
  const id = await world.add(
    linking("Nowhere", { entries: [{ comment: "Gulls", constant: true, content: "LORE-OWN" }] }),
  );
  const page = await openAt(world, `edit/${id}?tab=lore`);
  await page.getByText("“Nowhere”, which is not in the library").waitFor();
  await page.getByRole("listitem").getByRole("button", { name: /Gulls/ }).first().waitFor();

  await pick(page, "Choose a book", "Harbour");
  await link(page, "Edit the book").waitFor();
  assert.equal(await button(page, "Add a lore entry").count(), 0);
  await prompt(page).getByText("LORE-HARBOUR").waitFor();
  await assertAccessible(page);
  await button(page, "Save").click();
  await page.getByText("Saved as revision 2.").waitFor();
  assert.deepEqual(await played(id), ["LORE-HARBOUR"]);

  await button(page, "Remove the link").click();
  await prompt(page).getByText("LORE-OWN").waitFor();
  await button(page, "Add a lore entry").waitFor();
});

test("a profile can switch its card's linked book off", async () => {
  await world.add(book("Attic", "LORE-ATTIC"));
  const id = await world.add(linking("attic"));
  const page = await openAt(world, `profiles/${id}`);
  await page.getByLabel("Play the card’s linked book, “Attic”").uncheck();
  await button(page, "Save").click();
  await eventually(async () => assert.deepEqual((await world.admin("GET", `profiles/${id}`)).without, ["attic"]));
  assert.equal(await played(id), null);
});

test("a card that is dropped with its book is not told to upload it", async () => {
  const folder = writeFiles(world, { "a.json": linking("Reef"), "b.json": book("Reef", "LORE-REEF") });
  const page = await openAt(world, "library");
  await drop(page, [join(folder, "a.json"), join(folder, "b.json")]);
  await page.getByText("2 added").waitFor();
  assert.doesNotMatch(await page.getByRole("region", { name: "Import" }).textContent(), /Worth knowing|expects/);
});
