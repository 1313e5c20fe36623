// What a person does in the console.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, afterEach } from "node:test";

export const PHONE = { viewport: { width: 360, height: 740 } };

const pageErrors = [];

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const link = (page, name) => page.getByRole("link", { name, exact: true });
export const tab = (page, name) => page.getByRole("tab", { name, exact: true });
export const box = (page, name) => page.getByRole("textbox", { name, exact: true });
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const comeBack = (page) => page.evaluate(() => dispatchEvent(new Event("focus")));
export const answer = (page, choice) => button(page.getByRole("dialog"), choice).click();

/** Opens the console at `address`. What the page throws, or its policy blocks, fails the test. */
export async function openAt(world, address, options) {
  const page = await world.openConsole(options);
  page.on("pageerror", (error) => pageErrors.push(error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && pageErrors.push(message.text()));
  await page.getByRole("heading", { level: 1 }).waitFor();
  await page.goto(`${world.url}/admin#/${address}`);
  return page;
}

/** Writes `files`, by their paths, into a new folder. A value that is not bytes or text is written as JSON. */
export function writeFiles(world, files) {
  const folder = mkdtempSync(join(world.folder, "drop-"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytesOf(content));
  }
  return folder;
}

export const bytesOf = (content) =>
  Buffer.from(typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content));

const MIDDLE = { x: 300, y: 300 };

/** Drags files or folders from the disk onto the page, as the browser itself reports that, and lets go at `end`. */
export async function drop(page, files, end = MIDDLE) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", {
      type,
      ...(type === "drop" ? end : MIDDLE),
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

export async function downloaded(page, click) {
  const [download] = await Promise.all([page.waitForEvent("download"), click()]);
  return readFileSync(await download.path());
}

export async function pick(page, opener, name) {
  await button(page, opener).click();
  await page.getByRole("dialog").getByRole("searchbox").fill(name);
  await page.getByRole("dialog").getByRole("button", { name }).click();
}

/** Closes the pages after each test, fails it if one of them threw, and stops the world at the end. */
export function tidyUp(world) {
  afterEach(async () => {
    await world.closePages();
    assert.deepEqual(pageErrors.splice(0), []);
  });
  after(() => world.stop());
}

/** Returns the value that a copy box with this label offers. */
export const copied = (page, label) =>
  page
    .locator(".copy", { has: page.getByText(label, { exact: true }) })
    .locator("code")
    .textContent();
