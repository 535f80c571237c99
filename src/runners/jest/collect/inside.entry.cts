module.exports = require("./inside.ts") as typeof import("./inside.ts");
