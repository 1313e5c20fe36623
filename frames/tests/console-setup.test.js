// Signing in, and setting providers up.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { answer, box, button, link, openAt, PHONE, tidyUp } from "./console-helpers.js";
import { ADMIN_TOKEN, eventually, startWorld } from "./harness.js";

const world = await startWorld({ hasProvider: false });
tidyUp(world);

test("a token is taken with the curly quotes it was pasted in, and a damaged one is explained", async () => {
  const page = await world.open(`${world.url}/admin`);
  await page.getByLabel("Admin token").fill(ADMIN_TOKEN.replace("-", "–"));
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("It holds the character “–”").waitFor();
  await assertAccessible(page);
  await page.getByLabel("Admin token").fill(`“${ADMIN_TOKEN}” `);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Welcome" }).waitFor();
});

test("from the first start to the first reply", async () => {
  world.upstream.key = "sk-the-right-key";
  const page = await openAt(world, "");
  await page.getByLabel("Provider", { exact: true }).selectOption("Another, at any address");
  await box(page, "Address").fill(world.upstream.url);
  await page.getByLabel("API key").fill("sk-a-wrong-key");
  await page.keyboard.press("Tab");
  await button(page, "mock-model").click();
  await button(page, "Test and save").click();
  await page.getByText("Not saved. The provider did not accept the key").waitFor();
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Test and save");
  await assertAccessible(page);

  await page.getByLabel("API key").fill("“sk-the-right-key”");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Connected" }).waitFor();
  assert.equal(await page.locator(".copy code").textContent(), `${world.url}/v1`);
  await assertAccessible(page);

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
  await box(page, "Model").fill("another-model");
  await button(page, "Test and save").click();
  await button(page, "Test custom").click();
  await page.getByText("Connected: the model answered.").waitFor();
  assert.equal(world.upstream.requests.at(-1).model, "another-model");
  await assertAccessible(page);
  await button(page, "Remove").click();
  await answer(page, "Remove");
  await page.getByRole("heading", { name: "Welcome" }).waitFor();
});

const savedAs = async (name) => (await world.admin("GET", "upstreams")).data.find((saved) => saved.name === name);

async function saveAndList(page) {
  await button(page, "Test and save").click();
  await page.getByRole("heading", { name: "Providers" }).waitFor();
}

test("the form offers the proxy's own list, and any dialect at another address", async () => {
  const page = await openAt(world, "new-provider");
  await page.getByRole("heading", { name: "Add a provider" }).waitFor();
  const choice = page.getByLabel("Provider", { exact: true });
  await choice.selectOption("Azure OpenAI");
  const names = (await world.admin("GET", "providers")).data.map(({ name }) => name);
  assert.deepEqual((await choice.locator("option").allTextContents()).slice(1, -1), names);
  assert.equal(await box(page, "Address").inputValue(), "");

  await choice.selectOption("Another, at any address");
  await box(page, "Address").fill(world.upstream.url);
  await page.getByLabel("API format").selectOption("Anthropic Messages");
  await box(page, "Model").fill("claude");
  await button(page, "Test and save").click();
  await page.getByText("Not saved.").waitFor();
  assert.equal(world.upstream.lastCall.path, "/v1/messages");
});

test("on a phone, more settings are saved, outlive a change, and the provider becomes the default", async () => {
  world.upstream.key = undefined;
  await world.admin("PUT", "upstreams/first", { base_url: world.upstream.url, model: "first-model" });
  const page = await openAt(world, "new-provider", PHONE);
  await page.getByLabel("Provider", { exact: true }).selectOption("Ollama");
  await box(page, "Address").fill(world.upstream.url);
  await box(page, "Model").fill("second-model");
  await page.getByText("More settings", { exact: true }).click();
  await page.getByLabel("Retries").fill("2");
  await page.getByLabel("Fallback provider").selectOption("first");
  await page.getByLabel("Longest wait").fill("30");
  await page.getByLabel("Shape of the prompt").selectOption("Verbatim: as assembled");
  await page.getByLabel("Cache marks").selectOption("None");
  await page.getByLabel("Claude keeps").selectOption("1 hour");
  await page.getByLabel("Fields to drop").fill("seed, top_k");
  await box(page, "Fields to add").fill("knob = 1");
  await button(page, "Test and save").click();
  await page.getByText(/Not saved\..*Fields to add/).waitFor();
  await box(page, "Fields to add").fill('{"knob": 1}');
  for (const name of ["X-Kept", "X-Removed"]) {
    await button(page, "Add a header").click();
    await page.keyboard.insertText(name);
    await page.getByLabel("Its value").last().fill("a-secret");
  }
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await assertAccessible(page);
  await saveAndList(page);

  await page.locator(".panel", { hasText: "second-model" }).getByRole("link", { name: "Change" }).click();
  await page.getByText("More settings", { exact: true }).click();
  assert.equal(await page.getByLabel("Fields to drop").inputValue(), "seed, top_k");
  await button(page, "Remove this header").last().click();
  await page.getByLabel("Longest wait").fill("");
  await page.getByLabel("Retries").fill("11");
  await page.getByText("More settings", { exact: true }).click();
  await button(page, "Test and save").click();
  await page.getByLabel("Retries").fill("3");
  await saveAndList(page);
  const saved = await savedAs("ollama");
  const wanted = {
    ...{ retries: 3, fallback: "first", shape: "verbatim", cache_marks: "none", cache_ttl: "1h" },
    ...{ drop_fields: ["seed", "top_k"], extra_body: { knob: 1 }, header_names: ["x-kept"] },
  };
  assert.deepEqual(saved, { ...saved, ...wanted });
  assert.equal(saved.timeout_seconds, undefined);

  const makeDefault = (name) => button(page.getByRole("region", { name }), "Make it the default");
  await makeDefault("ollama").click();
  await makeDefault("first").waitFor();
  await world.chatWith("a-plain-model").say("Hello.", "Hi.");
  const { model, knob } = world.upstream.requests.at(-1);
  assert.deepEqual([model, knob, world.upstream.lastCall.headers["x-kept"]], ["second-model", 1, "a-secret"]);
});

test("prices are saved whole or not at all, and can be taken away", async () => {
  await world.admin("PUT", "upstreams/priced", { base_url: world.upstream.url, model: "a" });
  const page = await openAt(world, "providers/priced");
  const price = (name) => page.getByLabel(name, { exact: true });
  await page.getByText("Context size and prices").click();
  await price("Input").fill("0.5");
  await page.keyboard.press("Enter");
  await page.getByText("Give the prices of both “Input” and “Output”, or none.").waitFor();
  await price("Output").fill("2");
  await saveAndList(page);
  assert.deepEqual((await savedAs("priced")).prices, { input: 0.5, output: 2 });

  await link(page.getByRole("region", { name: "priced" }), "Change").click();
  await page.getByText("Context size and prices").click();
  await price("Input").fill("");
  await price("Output").fill("");
  await saveAndList(page);
  assert.equal((await savedAs("priced")).has_prices, false);
});

test("a key that was typed for one provider is not kept for the next", async () => {
  const page = await openAt(world, "new-provider");
  const choice = page.getByLabel("Provider", { exact: true });
  await choice.selectOption("Another, at any address");
  await box(page, "Address").fill(world.upstream.url);
  await page.getByLabel("API key").fill("sk-for-the-first");
  await choice.selectOption("Ollama");
  await eventually(async () => assert.equal(await page.getByLabel("API key").inputValue(), ""));
});

test("the proxy's refusal names a field as the form does", async () => {
  await world.admin("PUT", "upstreams/strict", { base_url: world.upstream.url, model: "a" });
  const page = await openAt(world, "providers/strict");
  await page.getByText("More settings", { exact: true }).click();
  await page.getByLabel("Fields to drop").fill("messages");
  await page.keyboard.press("Enter");
  const refusal = await page.getByText("Not saved.").textContent();
  assert.match(refusal, /Fields to drop/i);
  assert.doesNotMatch(refusal, /`|drop_fields/);
});
