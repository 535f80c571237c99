import type { Setup } from "../runner.ts";
import { restoreMocks } from "../setup/restore-mocks.ts";
import type { ConfigStyle } from "../setup/runner-configs.ts";
import { findConfig, WORKSPACES } from "./detect.ts";
import { addOwnerPattern } from "./owner-pattern.ts";

const TYPES = '/// <reference types="vitest/config" />\n';

export const configStyle: ConfigStyle = {
  find: findConfig,
  first: { name: "vitest.config.mjs", text: "export default {\n  test: {},\n};\n" },
  mockSettings: ["restoreMocks", "unstubGlobals", "unstubEnvs"],
  optionsKey: "test",
  projectLists: [...WORKSPACES, ...WORKSPACES.map((name) => name.replace("workspace", "projects"))],
  // Vite's own types do not know `test`.
  preamble: (path, text) => (/(^|\/)vite\.config\.[cm]?ts$/.test(path) && !text.includes("vitest") ? TYPES : ""),
};

export const setup: Setup = {
  ownerFile: {
    testModule: "vitest",
    // Vitest cannot be required, so its tests are modules whatever the source is.
    allowsRequire: false,
    extension: (ofSource) => ofSource.replace(/^c/, "m"),
    // `.js` for `.ts` suits Vitest and every mode of tsc.
    specifier: (path) => path.replace(/\.([cm]?)tsx?$/, ".$1js"),
  },
  init: (root) => restoreMocks(root, configStyle),
  ownerPattern: (owners) => addOwnerPattern(owners, configStyle),
};
