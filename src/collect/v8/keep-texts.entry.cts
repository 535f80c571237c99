// Preloaded into every Node process of `run --command`.
const { keepTexts, TEXTS_VARIABLE } = require("./kept-texts.ts") as typeof import("./kept-texts.ts");

const folder = process.env[TEXTS_VARIABLE];
if (folder) keepTexts(folder);
