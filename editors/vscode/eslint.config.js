// For the extension and for tests/editors, whose JavaScript is too new for Debian's ESLint.
const { configs } = require("@eslint/js");
const { rules } = require("../../.eslintrc.json");

const globals = { console: "readonly", process: "readonly" };
module.exports = [configs.recommended, { rules, languageOptions: { globals } }];
