import type { Setup } from "../runner.ts";
import type { ConfigStyle } from "../setup/restore-mocks.ts";
import { restoreMocks } from "../setup/runner-configs.ts";
import { findConfig } from "./detect.ts";

export const configStyle: ConfigStyle = {
  find: findConfig,
  first: { name: "jest.config.json", text: "{}\n" },
  mockSettings: ["restoreMocks"],
  manifestKey: "jest",
};

export const setup: Setup = {
  ownerFile: { allowsRequire: true, specifier: (path) => path.replace(/\.[jt]sx?$/, "") },
  init: (root) => restoreMocks(root, configStyle),
};
