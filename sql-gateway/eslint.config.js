import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["src/main/**"], languageOptions: { globals: globals.browser } },
  // A test runs in Node.js, and hands some functions to the page.
  { files: ["src/test/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
