import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, button, link, openAt, tidyUp } from "./console-helpers.js";
import { ADMIN_TOKEN, startWorld } from "./harness.js";

const world = await startWorld({ hasProvider: false });
tidyUp(world);

test("a token is taken with the curly quotes it was pasted in, and a damaged one is explained", async () => {
  const page = await world.open(`${world.url}/admin`);
  await page.getByLabel("Admin token").fill(ADMIN_TOKEN.replace("-", "–"));
  await page.keyboard.press("Enter");
  await page.getByText("It holds the character “–”").waitFor();
  await page.keyboard.insertText(`“${ADMIN_TOKEN}” `);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Welcome" }).waitFor();
});

test("from the first start to the first reply", async () => {
  world.upstream.key = "sk-the-right-key";
  const page = await openAt(world, "");
  await page.getByLabel("Provider").selectOption("Another, compatible with OpenAI");
  await page.getByLabel("Address").fill(world.upstream.url);
  await page.getByLabel("API key").fill("sk-a-wrong-key");
  await page.keyboard.press("Tab");
  await button(page, "mock-model").click();
  await button(page, "Test and save").click();
  await page.getByText("Not connected. The provider did not accept the key").waitFor();
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Test and save");

  await page.getByLabel("API key").fill("“sk-the-right-key”");
  await button(page, "Test and save").click();
  await page.getByRole("heading", { name: "Connected" }).waitFor();
  assert.equal(await page.locator(".copy code").textContent(), `${world.url}/v1`);

  await link(page, "Go to the library").click();
  await button(page, "Add two sample cards").click();
  await page.getByRole("link", { name: "Odile" }).click();
  const model = await page.locator(".copy", { hasText: "Model" }).locator("code").textContent();
  assert.match(await world.chatWith(model).say("Hello.", "Boots off."), /The door opens[^]*Boots off\./);

  const [stage] = await Promise.all([page.waitForEvent("popup"), button(page, "Play").click()]);
  await stage.getByText("The door opens").waitFor();
});

test("a provider is changed without its key being typed again, and removed", async () => {
  await world.admin("PUT", "upstreams/custom", {
    base_url: world.upstream.url,
    api_key: world.upstream.key,
    model: "a",
  });
  const page = await openAt(world, "providers");
  await link(page, "Change").click();
  await page.getByLabel("Model").fill("another-model");
  await button(page, "Test and save").click();
  await button(page, "Test custom").click();
  await page.getByText("Connected: the model answered.").waitFor();
  assert.equal(world.upstream.requests.at(-1).model, "another-model");
  await button(page, "Remove").click();
  await answer(page, "Remove");
  await page.getByRole("heading", { name: "Welcome" }).waitFor();
});
