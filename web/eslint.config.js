// For the folders of web/ and for tests/web, whose JavaScript is too new for Debian's ESLint.
const { configs } = require("@eslint/js");
const { browser, node } = require("globals");
const { rules } = require("../.eslintrc.json");

// tsc knows which of these each file really has.
const globals = { ...browser, ...node };
module.exports = [configs.recommended, { rules, languageOptions: { globals } }];
