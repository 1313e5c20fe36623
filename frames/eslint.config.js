import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    rules: {
      "no-unused-vars": ["error", { argsIgnorePattern: "^_+$" }],
      eqeqeq: "error",
      "prefer-const": "error",
      "no-nested-ternary": "error",
      "no-sequences": ["error", { allowInParentheses: false }],
    },
  },
  // `api`, `imports` and `sandbox` also run in QuickJS, so they get no browser globals.
  { files: ["{common,console,embed,frame,stage}/**"], languageOptions: { globals: globals.browser } },
  { files: ["*.js", "tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
