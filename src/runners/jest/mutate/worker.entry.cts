// A Jest worker's process. Jest loads this file again as its test runner, which is how we see each test.
const { serve, testRunner } = require("./worker.ts") as typeof import("./worker.ts");

module.exports = testRunner;
if (require.main === module) process.once("message", (start: Parameters<typeof serve>[0]) => serve(start, __filename));
