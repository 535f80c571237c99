const { typeCheckingAsWritten } = require("./ts-jest.ts") as typeof import("./ts-jest.ts");

module.exports = {
  createTransformer: ({ path, options }: { path: string; options?: object }) =>
    typeCheckingAsWritten(require(path).default, options),
};
