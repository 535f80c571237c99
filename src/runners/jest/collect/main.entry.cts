// Jest's main process. Its first argument says where Jest is, and the rest are Jest's own.
const { chooseTestFiles } = require("./test-files.ts") as typeof import("./test-files.ts");

const jest = JSON.parse(process.argv[2] as string) as import("../locate.ts").InstalledJest;
process.argv.splice(1, 2, jest.cli);
process.env.NODE_ENV ??= "test";
chooseTestFiles(require(jest.core), jest.runtime, __dirname);
require(jest.cli);
