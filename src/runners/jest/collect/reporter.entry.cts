module.exports = (require("./reporter.ts") as typeof import("./reporter.ts")).Reporter;
