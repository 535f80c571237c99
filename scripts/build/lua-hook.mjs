import { cpSync } from "node:fs";

cpSync("src/collect/each/proofline.lua", "dist/lua/proofline.lua");
