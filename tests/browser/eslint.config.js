import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

// `./dev lint` runs ESLint from the repository's root, so these patterns start there.
export default defineConfig(
  globalIgnores(["dist/", "**/target/"]),
  js.configs.recommended,
  {
    // Scripts and tests see browser globals too, inside the functions that they run in a page.
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["www/**"], languageOptions: { globals: globals.worker } },
  { ignores: ["www/**"], languageOptions: { globals: globals.nodeBuiltin } },
  // Playwright reads a fixture's dependencies from this pattern, even when it has none.
  {
    files: ["tests/**"],
    rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] },
  },
);
