// The instrumenter for loaders that cannot wait for an `import()`.
module.exports = {
  ...(require("./instrument/instrumenter.ts") as typeof import("./instrument/instrumenter.ts")),
  ...(require("./instrument/for-node.ts") as typeof import("./instrument/for-node.ts")),
};
