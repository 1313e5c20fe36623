// Run by build.rs, beside a fresh node_modules: writes each card library as one classic script.

import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const folder = process.argv[2];
const entries = {
  lodash: "import _ from 'lodash'; globalThis._ = _;",
  zod: "import * as z from 'zod'; globalThis.z = z;",
  yaml: "import * as YAML from 'yaml'; globalThis.YAML = YAML;",
  jquery: "import $ from 'jquery'; globalThis.$ = globalThis.jQuery = $;",
  vue: "import * as Vue from 'vue/dist/vue.esm-browser.prod.js'; globalThis.Vue = Vue;",
  showdown: "import showdown from 'showdown'; globalThis.showdown = showdown;",
};

for (const [name, contents] of Object.entries(entries)) {
  const stdin = { contents, resolveDir: process.cwd() };
  buildSync({ stdin, bundle: true, minify: true, legalComments: "eof", outfile: join(folder, `${name}.js`) });
}

const classicScripts = {
  "vue-router": "vue-router/dist/vue-router.global.prod.js",
  "jquery-ui": "jquery-ui-dist/jquery-ui.min.js",
  tailwind: "@tailwindcss/browser/dist/index.global.js",
};
for (const [name, path] of Object.entries(classicScripts))
  copyFileSync(join("node_modules", path), join(folder, `${name}.js`));

// A frame may load fonts only from data URLs, so the icons travel inside their style sheet.
const icons = buildSync({
  entryPoints: ["node_modules/@fortawesome/fontawesome-free/css/all.min.css"],
  bundle: true,
  minify: true,
  write: false,
  loader: { ".woff2": "dataurl", ".ttf": "empty" },
});
const styleSheet = JSON.stringify(icons.outputFiles[0].text);
writeFileSync(
  join(folder, "icons.js"),
  `document.head.appendChild(document.createElement("style")).textContent = ${styleSheet};`,
);

// Modules that stand in for a CDN's copy by exporting the members of the global.
for (const [name, global] of Object.entries({ lodash: "_", zod: "z", yaml: "YAML" })) {
  const module = await import(name);
  const members = Object.keys(name === "lodash" ? module.default : module).filter((member) => member !== "default");
  const locals = members.map((member, index) => `${member}: m${index}`);
  const exported = members.map((member, index) => `m${index} as ${member}`);
  const source = `const {${locals}} = globalThis.${global}; export {${exported}}; export default globalThis.${global};`;
  writeFileSync(join(folder, `${name}.exports.js`), source);
}
