// Drawing Markdown as it streams, tested on its own in an empty page that has no policy to fall back on.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { build } from "esbuild";
import { startWorld } from "./harness.js";

const catalogues = {
  name: "catalogues",
  setup(bundler) {
    const contents = JSON.stringify({ en: ["story-panel-loading = PANEL"] });
    bundler.onResolve({ filter: /^agentrp:/ }, ({ path }) => ({ path, namespace: "catalogues" }));
    bundler.onLoad({ filter: /./, namespace: "catalogues" }, () => ({ contents, loader: "json" }));
  },
};
const entryPoints = [join(import.meta.dirname, "../stage/markdown.js")];
const bundle = await build({ entryPoints, bundle: true, write: false, globalName: "markdown", plugins: [catalogues] });
const world = await startWorld();
after(() => world.stop());
const page = await world.open("about:blank");
await page.addScriptTag({ content: bundle.outputFiles[0].text });

/** Streams a text in pieces. Returns the HTML after each, and how many characters were drawn in all. */
const stream = (text, size, keepsSteps = true) =>
  page.evaluate(
    ([text, size, keepsSteps]) => {
      const prose = new globalThis.markdown.GrowingProse();
      document.body.replaceChildren(prose.element);
      const observer = new MutationObserver(() => {});
      observer.observe(prose.element, { childList: true });
      const steps = [];
      let drawn = 0;
      for (let at = 0; at < text.length; at += size) {
        prose.append(text.slice(at, at + size));
        if (keepsSteps) steps.push(prose.element.innerHTML);
        for (const { addedNodes } of observer.takeRecords()) drawn += addedNodes[0]?.textContent.length ?? 0;
      }
      return { steps, drawn };
    },
    [text, size, keepsSteps],
  );
const html = async (text) => (await stream(text, text.length)).steps[0].trim();

test("what is drawn does not depend on where the pieces end", async () => {
  const text = `# Dusk\n\n*She waits.* "Come **in**."\nA second line.\n#3 is no heading.\n\n1. One\n\n2. Two\n   - deep
\n> Quoted\nlazily\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n\`\`\`\ncode\n\nmore\n\`\`\`\n\nTitle\n---\n\n<story>\nWrapped\n</story>\n\nEnd.`;
  const whole = await html(text);
  for (const part of ["<h1>", "<ol>", "<blockquote>", "<table>", "<pre>", "<h2>"])
    assert.ok(whole.includes(part), part);
  for (const size of [1, 2, 7, 31]) assert.equal((await stream(text, size)).steps.at(-1).trim(), whole);
});

test("emphasis shows before it is closed, and half a tag never does", async () => {
  const { steps } = await stream("*She **runs** far.* 他*笑了*。<span class=a>So</span>", 1);
  assert.deepEqual(
    steps.filter((step) => /\*|&lt;/.test(step)),
    [],
  );
  assert.equal(await html("*She runs"), "<p><em>She runs</em></p>");
  assert.equal(await html("2 * 3 and 2*4 < 9"), "<p>2 * 3 and 2*4 &lt; 9</p>");
});

test("a model's text runs nothing, loads nothing and links nowhere, at any point", async () => {
  const url = `${world.outside.origin}/leak`;
  const text = `![a](${url}) [b](javascript:ran=1) <${url}> <img src=${url} onerror="ran=1"> <p id=send class=window style="color:red">c</p>
\n<script>ran=1</script>\n\n<style>@import "${url}";</style>\n\n<svg onload="ran=1"><image href="${url}"/></svg>
\n<iframe src="${url}"></iframe><link rel=stylesheet href="${url}"><video poster="${url}"></video><form><button>d</button></form>`;
  const { steps } = await stream(text, 1);
  const tags = new Set(steps.flatMap((step) => step.match(/<[^/][^>]*>/g) ?? []));
  const allowed = ["<p>", "<a>", "<br>", '<span class="dialogue">'];
  assert.deepEqual(
    [...tags].filter((tag) => !allowed.includes(tag)),
    [],
  );
  assert.deepEqual([await page.evaluate(() => globalThis.ran), world.outside.hits], [undefined, []]);
});

test("a panel's source is never shown", async () => {
  const source = "<html><body>\n\n<b>SOURCE</b>\n\nSOURCE\n</body></html>";
  for (const panel of [`\`\`\`html\n${source}\n\`\`\``, `<!DOCTYPE html>\n${source}`]) {
    const { steps } = await stream(`Before.\n${panel}\nAfter.`, 1);
    assert.ok(steps.every((step) => !step.includes("SOURCE")));
    assert.match(steps.at(-1), /Before\.[^]*class="loading"[^]*After\./);
  }
});

test("the work grows with a reply's length, and not with its square", async () => {
  const { drawn } = await stream("Rain falls on the pass, and on the mule.\n\n".repeat(200), 10, false);
  assert.ok(drawn < 5 * 42 * 200, `${drawn} characters were drawn`);
  // One block with no end. Twice the length would be four times the work.
  const [short, long] = [await stream("word ".repeat(4000), 20, false), await stream("word ".repeat(8000), 20, false)];
  assert.ok(long.drawn < 2.7 * short.drawn, `${short.drawn}, then ${long.drawn}`);
});

test("dialogue is set off in every kind of quotation mark", async () => {
  async function speech(text) {
    await html(text);
    return page.locator(".dialogue").allTextContents();
  }
  assert.deepEqual(await speech('"A," he said, “b.” 她说「走『吧』」和『好』。'), [
    '"A,"',
    "“b.”",
    "「走『吧』」",
    "『好』",
  ]);
  assert.deepEqual(await speech('"Not *you*," she says.'), ['"Not ', "you", ',"']);
  assert.deepEqual(await speech('"It goes on\n\nNarration, a 6" nail and `"code"`.'), ['"It goes on']);
});
