// What every page of the console has: its language, its address, signing in, and staying up to date.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { answer, box, button, comeBack, link, openAt, tab, tidyUp } from "./console-helpers.js";
import { ADMIN_TOKEN, eventually, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

const title = (page, name) => page.getByRole("heading", { name, level: 1, exact: true });
const section = (page, name) => link(page.getByRole("navigation", { name: "Sections" }), name);
const addProvider = (name) =>
  world.admin("PUT", `upstreams/${encodeURIComponent(name)}`, { base_url: world.upstream.url, model: "a" });

test("the browser chooses the language, and the switch overrides it for good", async () => {
  const page = await openAt(world, "help", { locale: "zh-CN" });
  await title(page, "帮助").waitFor();
  assert.equal(await page.locator("html").getAttribute("lang"), "zh");
  await assertAccessible(page);

  const asked = page.waitForRequest((request) => request.headers()["accept-language"] === "en");
  await page.getByLabel("语言").selectOption("English");
  await title(page, "Help").waitFor();
  await asked;
  await page.reload();
  await title(page, "Help").waitFor();
  assert.equal(await page.locator("html").getAttribute("lang"), "en");
  assert.equal(await page.title(), "Help · agentrp-proxy");
});

test("a page shows what changed elsewhere once its window has the focus again", async () => {
  const page = await openAt(world, "providers");
  await page.getByRole("region", { name: "main" }).waitFor();
  await addProvider("elsewhere");
  await comeBack(page);
  await page.getByRole("region", { name: "elsewhere" }).waitFor();
});

test("a page that cannot be refreshed says so, and keeps what it shows", async () => {
  const page = await openAt(world, "providers");
  await page.getByRole("region", { name: "main" }).waitFor();
  await page.route("**/admin/api/**", (route) => route.abort());
  // A fetch that is still on its way stands in for the one that a return asks for.
  await eventually(async () => {
    await comeBack(page);
    assert.ok(await page.getByText("What you see may be out of date. The proxy does not answer.").isVisible());
  });
  assert.ok(await page.getByRole("region", { name: "main" }).isVisible());

  await page.reload();
  await button(page, "Try again").waitFor();
  await assertAccessible(page);
  await page.unroute("**/admin/api/**");
  await button(page, "Try again").click();
  await page.getByRole("region", { name: "main" }).waitFor();
});

test("a link and Back both ask before unsaved changes are lost", async () => {
  await addProvider("guarded");
  const page = await openAt(world, "providers");
  await link(page.getByRole("region", { name: "guarded" }), "Change").click();
  await box(page, "Model").fill("unsaved");
  await page.evaluate(() => history.back());
  await page.getByRole("dialog").waitFor();
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  await eventually(() => assert.match(page.url(), /#\/providers\/guarded$/));
  assert.equal(await box(page, "Model").inputValue(), "unsaved");

  await section(page, "Help").click();
  await answer(page, "Discard changes");
  await title(page, "Help").waitFor();
});

test("unsaved changes outlive a token that stops working", async () => {
  await addProvider("patient");
  const page = await openAt(world, "providers/patient");
  await box(page, "Model").fill("unsaved");
  await page.evaluate(() => localStorage.setItem("agentrp-admin-token", "an-old-token"));
  await comeBack(page);
  await page.getByText("That token was not accepted.").waitFor();
  await page.getByLabel("Admin token").fill(ADMIN_TOKEN);
  await page.keyboard.press("Enter");
  assert.equal(await box(page, "Model").inputValue(), "unsaved");
});

test("a double click does a button's work once", async () => {
  const page = await openAt(world, "providers");
  const before = world.upstream.requests.length;
  await button(page, "Test main").dblclick({ delay: 60 });
  await page.getByText("Connected: the model answered.").waitFor();
  assert.equal(world.upstream.requests.length, before + 1);
});

test("a name with signs in it has a working address, and a wrong address says so", async () => {
  await addProvider("100%25 sure? #1");
  const page = await openAt(world, "providers");
  await link(page.getByRole("region", { name: "100%25 sure? #1" }), "Change").click();
  await title(page, "100%25 sure? #1").waitFor();
  await box(page, "Model").waitFor();

  await page.goto(`${world.url}/admin#/no-such-page/%`);
  await title(page, "Page not found").waitFor();
  await assertAccessible(page);
});

test("arrow keys, Home and End move among tabs", async () => {
  const chat = await world.play({ name: "Tabitha", first_mes: "Hello." });
  const page = await openAt(world, `sessions/${chat.session}`);
  await tab(page, "Story").focus();
  const moves = { ArrowRight: "State", End: "Turns", Home: "Story", ArrowLeft: "Turns" };
  for (const [key, name] of Object.entries(moves)) {
    await page.keyboard.press(key);
    await tab(page, name).and(page.locator("[aria-selected=true]:focus")).waitFor();
  }
});

test("a form is still guarded while its save waits for an answer", async () => {
  const id = await world.add({ type: "persona", name: "Sam", description: "Tall." });
  const page = await openAt(world, `edit/${id}`);
  await box(page, "Name").fill("Samuel");
  await world.admin("PUT", `library/${id}`, { type: "persona", name: "Sam", description: "Short." });
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor();
  assert.equal(await page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true }))), false);
});
