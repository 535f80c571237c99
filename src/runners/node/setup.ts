import type { Setup } from "../runner.ts";
import { addOwnerPattern } from "./owner-pattern.ts";

export const setup: Setup = {
  ownerFile: { testModule: "node:test", allowsRequire: true },
  ownerPattern: addOwnerPattern,
};
