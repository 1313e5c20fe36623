// The host makes players in the console, and each has a page of their own.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertAccessible } from "./accessibility.js";
import { answer, box, button, downloaded, link, openAt, region, tidyUp } from "./console-helpers.js";
import { card, eventually, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

const keyOf = (page, name) => page.getByRole("region", { name }).locator(".copy code").first().textContent();
const badge = (within, text) => within.locator(".badge", { hasText: text });
const makePlayer = async (name, limits) => (await world.admin("POST", "players", { name, limits })).key;
const modelsStatus = async (key) =>
  (await fetch(`${world.url}/v1/models`, { headers: { authorization: `Bearer ${key}` } })).status;

/** Has a player upload a card and play a turn with it. */
async function playOwnCard(key) {
  const headers = { authorization: `Bearer ${key}` };
  const upload = await fetch(`${world.url}/player/api/library`, {
    method: "POST",
    headers,
    body: JSON.stringify(card({})),
  });
  const chat = world.chatWith((await upload.json()).id, key);
  await chat.say("Hello.", "Well met.");
  return chat;
}

async function openAccount(key) {
  const page = await world.open(`${world.url}/player#/account`);
  await page.getByLabel("Your key").fill(key);
  await button(page, "Sign in").click();
  await button(page, "Sign out").waitFor();
  return page;
}

test("two players share the host's cards and nothing of each other's", async () => {
  const hosts = await world.play(card({}));
  await hosts.say("Before any key.", "Welcome, host.");
  const admin = await openAt(world, "new-player");
  await admin.getByText("This ends playing without a key").waitFor();
  await admin.getByLabel("Name", { exact: true }).fill("Ann");
  await admin.getByLabel("Tokens a day").fill("50000");
  await admin.getByLabel("Other models that they may call").fill("main/vendor/large:free, main/small");
  await assertAccessible(admin);
  await button(admin, "Make the player").click();
  const [hostKey, annKey] = [await keyOf(admin, "Your host key"), await keyOf(admin, "The key of “Ann”")];
  assert.deepEqual((await world.admin("GET", "players/Ann")).limits.models, ["main/vendor/large:free", "main/small"]);

  const session = hosts.session;
  await Object.assign(hosts, { key: hostKey }).say("And after.", "Still you.");
  assert.equal(hosts.session, session);

  const ann = await openAccount(annKey);
  await link(ann, "Library").click();
  const own = {
    name: "own.json",
    mimeType: "application/json",
    buffer: Buffer.from('{"name":"Secret Pia","first_mes":"Psst."}'),
  };
  await ann.locator("input[type=file][multiple]").first().setInputFiles(own);
  await ann.locator('a[href="#/library/secret-pia"]').first().waitFor();
  await world.chatWith("secret-pia", annKey).say("Hello.", "For Ann alone.");
  await link(ann, "Stories").click();
  await ann.getByText("For Ann alone.").waitFor();
  assert.equal(await ann.getByText("Still you.").count(), 0);
  await link(ann, "Account").click();
  await ann.getByText("of 50,000").waitFor();
  await assertAccessible(ann);

  await link(admin, "Library").click();
  await admin.locator(`a[href="#/library/${hosts.model}"]`).first().waitFor();
  assert.equal(await admin.getByText("Secret Pia").count(), 0);

  await link(admin, "Players").click();
  const csv = await downloaded(admin, () => button(admin, "Download all days as CSV").click());
  assert.match(String(csv), /,Ann,secret-pia,main,mock-model,false,1,/);
  await admin.locator(".line", { hasText: "Ann" }).click();
  await button(admin, "Revoke").click();
  await admin.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await admin.locator(".badge", { hasText: "Revoked" }).waitFor();
  await ann.reload();
  await ann.getByText("That key was not accepted").waitFor();
});

test("the host makes a key, finds it listed, and revokes it", async () => {
  const admin = await openAt(world, "players");
  await button(admin, "New host key").click();
  await admin.getByRole("dialog").getByLabel("Name").fill("My phone");
  await answer(admin, "Make the key");
  const key = await keyOf(admin, "Your host key");
  assert.equal(await modelsStatus(key), 200);

  await button(admin, "New host key").click();
  await box(admin, "Name").fill("MY PHONE");
  await box(admin, "Name").press("Enter");
  await admin.getByRole("dialog").getByText("already a host key named “My phone”").waitFor();

  await admin.reload();
  await button(admin, "Revoke My phone").click();
  assert.equal(await admin.getByText(key).count(), 0);
  await answer(admin, "Revoke");
  await button(admin, "Revoke My phone").waitFor({ state: "detached" });
  assert.equal(await modelsStatus(key), 401);
});

test("a revoked player with a new key shows as back, and another new key asks first", async () => {
  await makePlayer("Rev");
  await world.admin("DELETE", "players/Rev");
  const admin = await openAt(world, "players/Rev");
  await badge(admin, "Revoked").waitFor();
  await button(admin, "New key").dblclick();
  const key = await keyOf(admin, "The key of “Rev”");
  await badge(admin, "Revoked").waitFor({ state: "detached" });
  await admin.locator("[aria-busy=true]").waitFor({ state: "detached" });

  await button(admin, "New key").click();
  await answer(admin, "Cancel");
  assert.equal(await modelsStatus(key), 200);

  await button(admin, "Revoke").click();
  await answer(admin, "Revoke");
  await admin.getByText(key).waitFor({ state: "detached" });
});

test("a name that differs only by case is refused, and a renamed player plays on", async () => {
  const chat = await playOwnCard(await makePlayer("Cy"));
  await makePlayer("Dee");
  const admin = await openAt(world, "new-player");
  await box(admin, "Name").fill("cY");
  await box(admin, "Name").press("Enter");
  await admin.getByText("already a player named “Cy”").waitFor();

  const page = await openAt(world, "players/Cy");
  await button(page, "Rename").click();
  await box(page, "Name").fill("DEE");
  await answer(page, "Rename");
  await page.getByRole("dialog").getByText("already a player named “Dee”").waitFor();
  await box(page, "Name").fill("Cy & co?");
  await box(page, "Name").press("Enter");
  await page.getByRole("heading", { name: "Cy & co?", level: 1 }).waitFor();
  await region(page, "Ledger").getByRole("rowheader", { name: chat.model }).waitFor();
  const { session } = chat;
  await chat.say("More.", "Still you.");
  assert.equal(chat.session, session);
});

test("removing a player first says what goes", async () => {
  const key = await makePlayer("Gone");
  await playOwnCard(key);
  const admin = await openAt(world, "players/Gone");
  await button(admin, "Remove").click();
  const losses = admin.getByRole("dialog").getByRole("listitem");
  await losses.first().waitFor();
  assert.deepEqual(await losses.allTextContents(), [
    "Their key, limits and stage links",
    "1 story, even if you gave it to them",
    "1 item of their library",
    "1 profile of their own",
    "1 call in the ledger",
  ]);
  await assertAccessible(admin);
  await answer(admin, "Cancel");
  assert.equal(await modelsStatus(key), 200);

  await button(admin, "Remove").click();
  await answer(admin, "Remove for good");
  await admin.getByRole("heading", { name: "Players", level: 1 }).waitFor();
  await region(admin, "Host keys").waitFor();
  await admin.locator(".line", { hasText: "Gone" }).waitFor({ state: "detached" });
  assert.equal(await modelsStatus(key), 401);
});

test("Players shows who is near a limit, and a ledger with headings and a currency", async () => {
  await playOwnCard(await makePlayer("Near"));
  const { usage } = await world.admin("GET", "players/Near");
  const admin = await openAt(world, "players/Near");
  await region(admin, "What their uploads may load").locator("summary").click();
  await admin.getByLabel("Tokens a day").fill(String(usage.daily_tokens + 1));
  await button(admin, "Save").click();
  await badge(admin, "Near a limit").waitFor();
  await assertAccessible(admin);

  await link(admin.getByRole("navigation"), "Players").click();
  const line = admin.locator(".line", { hasText: "Near" });
  await badge(line, "Near a limit").waitFor();
  assert.equal(await badge(admin, "a limit").count(), 1);
  const row = admin.getByRole("row", { name: "Near" });
  await eventually(async () =>
    assert.deepEqual(await row.getByRole("cell").allTextContents(), ["1", String(usage.daily_tokens), "$0.00"]),
  );
  assert.deepEqual(await admin.getByRole("columnheader").allTextContents(), ["Player", "Calls", "Tokens", "Cost"]);
  await assertAccessible(admin);

  await world.admin("PUT", "players/Near", { limits: { daily_tokens: usage.daily_tokens } });
  await badge(line, "At a limit").waitFor();
});

test("a player's own key is tested before it is saved", async (context) => {
  context.after(() => delete world.upstream.key);
  const page = await openAccount(await makePlayer("Payer"));
  const field = page.getByLabel("Key for “main”");
  async function enter(key) {
    await field.fill(key);
    await field.press("Enter");
  }

  world.upstream.key = "sk-right";
  await enter("sk-wrong");
  await page.getByText(/Not saved.*Incorrect API key/).waitFor();
  assert.deepEqual((await world.admin("GET", "players/Payer")).own_keys, []);
  await enter("sk-right");
  await page.getByText("Your own key pays for “main”.").waitFor();
  await eventually(async () => assert.equal(await field.inputValue(), ""));

  delete world.upstream.key;
  await enter("sk-anything");
  await page.getByText("takes any key, so your limits still hold").waitFor();
  await button(page, "Remove my key").click();
  await answer(page, "Remove my key");
  await page.getByText("takes any key").waitFor({ state: "detached" });

  await button(page, "Sign out").click();
  await page.getByLabel("Your key").waitFor();
});

test("the admin reads a player's own profile from their story", async () => {
  const chat = await playOwnCard(await makePlayer("Maker"));
  const { name } = await world.admin("GET", `library/${chat.model}?player=Maker`);
  const admin = await openAt(world, `sessions/${chat.session}`);
  await admin.locator(`a[href="#/players/Maker/profiles/${chat.model}"]`).click();
  await admin.getByText("a profile that “Maker” made").waitFor();
  await admin.getByRole("group", { name: "Card" }).getByText(name).waitFor();
  assert.equal(await box(admin, "Your name").inputValue(), "Maker");
  assert.ok(await box(admin, "Your name").isDisabled());
  await assertAccessible(admin);
});

test("a story is given to a player, and a refusal is shown where it was asked", async () => {
  const { key } = await world.admin("POST", "keys", { name: "giver" });
  const chat = world.chatWith(await world.add(card({})), key);
  await chat.say("Hello.", "A gift.");
  await makePlayer("Barred", { profiles: [] });
  await makePlayer("Heir");
  const admin = await openAt(world, `sessions/${chat.session}`);
  await button(admin, "Give to a player").click();
  const dialog = admin.getByRole("dialog");
  await dialog.getByRole("combobox").selectOption("Barred");
  await answer(admin, "Give");
  await dialog.getByText("could not play this story").waitFor();
  await dialog.getByRole("combobox").selectOption("Heir");
  await answer(admin, "Give");
  await admin.getByText("Given to “Heir”.").waitFor();
  assert.equal((await world.admin("GET", `sessions/${chat.session}`)).player, "Heir");
});
