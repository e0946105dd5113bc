import js from "@eslint/js";
import ts from "typescript-eslint";

export default ts.config({ ignores: ["build", "eslint.config.mjs"] }, js.configs.recommended, ts.configs.recommendedTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
});
