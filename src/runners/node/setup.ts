import type { Setup } from "../runner.ts";

export const setup: Setup = { ownerFile: { testModule: "node:test", allowsRequire: true } };
