const { withProbe } = require("./worker.ts") as typeof import("./worker.ts");

module.exports = { withProbe };
