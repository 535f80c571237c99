// Jest makes one runtime for each test file, before any of its code loads.
const { probedRuntime } = require("./runtime.ts") as typeof import("./runtime.ts");

module.exports = probedRuntime(require, __dirname);
