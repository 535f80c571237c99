import type { Setup } from "../runner.ts";
import { addOwnerPattern } from "./owner-pattern.ts";

export const setup: Setup = {
  // Deno has no todo.
  ownerFile: { allowsRequire: false, todo: (title) => `Deno.test.ignore(${title}, () => {});` },
  ownerPattern: addOwnerPattern,
};
