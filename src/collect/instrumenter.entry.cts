// The instrumenter for loaders that cannot wait for an `import()`.
const { Instrumenter } = require("./instrument/instrumenter.ts") as typeof import("./instrument/instrumenter.ts");

module.exports = { Instrumenter };
