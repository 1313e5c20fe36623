// What the tests of the stage's own page share.

import assert from "node:assert/strict";
import { strToU8, zipSync } from "fflate";
import { eventually, press } from "./harness.js";

export const PHONE = { viewport: { width: 375, height: 667 } };
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

export const hurt = (words, points) => `${words}\n<UpdateVariable>_.add('hp', -${points});</UpdateVariable>`;
export const pay = (coins) => `Paid.\n<UpdateVariable>_.add('coins', -${coins});</UpdateVariable>`;
/** Returns the address of the page that a reply embeds. */
export const embedIn = (reply) => /embeds="\[&quot;(.*?)&quot;\]"/.exec(reply)[1];
/** Returns a script that runs `code` when its button Go is pressed. */
export const onGo = (code) => `eventOn(getButtonEvent("Go"), async () => { ${code} });`;
export const toasted = (page, text) => page.locator(".toast", { hasText: text }).first().waitFor();
export const hp = async (chat) => (await chat.state()).stat_data.hp;
export const message = (page, text) => page.locator("article:not(.draft)", { hasText: text });
export const box = (page) => page.locator("#input");
export const idle = (page) => page.locator("#send:not(:text('Stop'))").waitFor();

/** Waits until the page shows exactly these messages, and no move is under way. */
export async function shows(page, texts) {
  const shown = async () => (await page.locator("article .content").allInnerTexts()).map((text) => text.trim());
  await eventually(async () => assert.deepEqual(await shown(), texts));
  await idle(page);
}

/** Opens the drawer with the state, the scripts and what waits for approval. Returns the page. */
export async function withDetails(page) {
  if (await page.locator("#side").isHidden()) await press(page, "Details");
  return page;
}

/** Returns a card as a CHARX file with a portrait. */
export function withPortrait(card, png = Buffer.from(PIXEL, "base64")) {
  const assets = [{ type: "icon", name: "main", ext: "png", uri: "embeded://main.png" }];
  const document = strToU8(JSON.stringify({ ...card, data: { ...card.data, assets } }));
  return Buffer.from(zipSync({ "card.json": document, "main.png": png }));
}

/** Fails if the page scrolls sideways, or has a button beyond its edge. The members scroll in a row of their own. */
export async function assertFits(page) {
  const { width } = page.viewportSize();
  for (const scroller of await page.locator("html, #scroller").all())
    assert.ok(await scroller.evaluate((element) => element.scrollWidth <= element.clientWidth));
  for (const button of await page.locator("button:not(#members *):visible").all()) {
    const place = await button.boundingBox();
    assert.ok(place.x >= 0 && place.x + place.width <= width, await button.innerText());
  }
}
