const { followFile } = require("./worker.ts") as typeof import("./worker.ts");

followFile();
