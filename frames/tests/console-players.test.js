// The host makes players in the console, and each has a page of their own.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { answer, button, link, openAt, tidyUp } from "./console-helpers.js";
import { card, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

const keyOf = (page, title) =>
  page.getByRole("heading", { name: title }).locator("..").locator(".copy code").first().textContent();
const modelsStatus = async (key) =>
  (await fetch(`${world.url}/v1/models`, { headers: { authorization: `Bearer ${key}` } })).status;

async function signIn(key) {
  const page = await world.open(`${world.url}/player`);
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
  await button(admin, "Make the player").click();
  const [hostKey, annKey] = [await keyOf(admin, "Your host key"), await keyOf(admin, "Ann’s key")];
  assert.deepEqual((await world.admin("GET", "players/Ann")).limits.models, ["main/vendor/large:free", "main/small"]);

  const session = hosts.session;
  await Object.assign(hosts, { key: hostKey }).say("And after.", "Still you.");
  assert.equal(hosts.session, session);

  const ann = await signIn(annKey);
  await link(ann, "Library").click();
  const own = {
    name: "own.json",
    mimeType: "application/json",
    buffer: Buffer.from('{"name":"Secret Pia","first_mes":"Psst."}'),
  };
  await ann.locator("input[type=file][multiple]").setInputFiles(own);
  await ann.locator(".tile", { hasText: "Secret Pia" }).waitFor();
  await Object.assign(world.chatWith("secret-pia"), { key: annKey }).say("Hello.", "For Ann alone.");
  await link(ann, "Sessions").click();
  await ann.getByText("For Ann alone.").waitFor();
  assert.equal(await ann.locator(".line").count(), 1);
  await link(ann, "Account").click();
  await ann.getByText("of 50,000").waitFor();

  await link(admin, "Library").click();
  await admin.locator(".tile").first().waitFor();
  assert.equal(await admin.getByText("Secret Pia").count(), 0);

  await link(admin, "Players").click();
  const [download] = await Promise.all([
    admin.waitForEvent("download"),
    button(admin, "Download all days as CSV").click(),
  ]);
  assert.match(readFileSync(await download.path(), "utf8"), /,Ann,secret-pia,main,mock-model,false,1,/);
  await admin.locator(".line", { hasText: "Ann" }).click();
  await button(admin, "Revoke").click();
  await admin.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await admin.locator(".badge", { hasText: "revoked" }).waitFor();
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

  await admin.reload();
  await button(admin, "Revoke My phone").click();
  assert.equal(await admin.getByText(key).count(), 0);
  await answer(admin, "Revoke");
  await button(admin, "Revoke My phone").waitFor({ state: "detached" });
  assert.equal(await modelsStatus(key), 401);
});
