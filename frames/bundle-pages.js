// Bundles the console, the stage and the embed, each with its catalogues. build.rs runs it with a folder to write to,
// and the browser tests import it.

import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const SCRIPT = fileURLToPath(import.meta.url);
const FRAMES = dirname(SCRIPT);
const LOCALES = join(FRAMES, "../locales");

const PAGES = [
  { folder: "console", entry: "main.tsx", catalogues: ["common", "console"] },
  { folder: "stage", entry: "main.js", catalogues: ["common", "stage"] },
  { folder: "embed", entry: "main.js", catalogues: ["common", "stage"] },
];

const namesIn = (folder, pattern) => (existsSync(folder) ? readdirSync(folder) : []).filter((n) => pattern.test(n));

/** Gives `common/words.js` the text of every file of these catalogues, by language. */
function cataloguesPlugin(catalogues) {
  const textsIn = (folder) => namesIn(folder, /\.ftl$/).map((name) => readFileSync(join(folder, name), "utf8"));
  const textsOf = (language) => catalogues.flatMap((catalogue) => textsIn(join(LOCALES, language, catalogue)));
  const texts = Object.fromEntries(namesIn(LOCALES, /^\w/).map((language) => [language, textsOf(language)]));
  return {
    name: "catalogues",
    setup(bundler) {
      bundler.onResolve({ filter: /^agentrp:catalogues$/ }, ({ path }) => ({ path, namespace: "catalogues" }));
      bundler.onLoad({ filter: /./, namespace: "catalogues" }, () => ({
        contents: JSON.stringify(texts),
        loader: "json",
      }));
    },
  };
}

/** A page's bundle lies where its entry does, so addresses that are relative to `import.meta.url` hold. */
async function bundle({ folder, entry, catalogues }, minify) {
  const { outputFiles } = await build({
    entryPoints: [join(FRAMES, folder, entry)],
    outdir: join(FRAMES, folder),
    write: false,
    bundle: true,
    splitting: true,
    format: "esm",
    charset: "utf8",
    jsx: "automatic",
    jsxImportSource: "preact",
    legalComments: "eof",
    minify,
    plugins: [cataloguesPlugin(catalogues)],
  });
  return outputFiles.map(({ path, text }) => [relative(FRAMES, path).replaceAll(sep, "/"), text]);
}

/** Returns a folder's documents and the style sheets that they link, which are served as they are. */
function plainFiles(folder) {
  const names = namesIn(join(FRAMES, folder), /\.(html|css)$/);
  return names.map((name) => [`${folder}/${name}`, readFileSync(join(FRAMES, folder, name), "utf8")]);
}

/** Returns the text of every file that the pages load, by its path under `files/`. */
export async function bundlePages({ minify }) {
  const bundles = await Promise.all(PAGES.map((page) => bundle(page, minify)));
  const folders = ["common", ...PAGES.map((page) => page.folder)];
  return new Map([...folders.flatMap(plainFiles), ...bundles.flat()]);
}

if (process.argv[1] && realpathSync(process.argv[1]) === SCRIPT) {
  for (const [path, text] of await bundlePages({ minify: true })) {
    const target = join(process.argv[2], path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, text);
  }
}
