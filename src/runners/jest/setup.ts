import type { Setup } from "../runner.ts";
import { restoreMocks } from "../setup/restore-mocks.ts";
import type { ConfigStyle } from "../setup/runner-configs.ts";
import { findConfig } from "./detect.ts";
import { addOwnerPattern } from "./owner-pattern.ts";

export const configStyle: ConfigStyle = {
  find: findConfig,
  first: { name: "jest.config.json", text: "{}\n" },
  mockSettings: ["restoreMocks"],
  manifestKey: "jest",
};

export const setup: Setup = {
  ownerFile: { allowsRequire: true, specifier: (path) => path.replace(/\.[jt]sx?$/, "") },
  init: (root) => restoreMocks(root, configStyle),
  ownerPattern: (owners) => addOwnerPattern(owners, configStyle),
};
