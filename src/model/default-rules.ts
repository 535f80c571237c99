import type { Rules } from "./config.ts";

/** They stand apart from the schema so that merging does not load zod. */
export const DEFAULT_RULES: Rules = {
  conventions: { folder: "ucases", suffix: "_unit", fileLevel: true },
  findings: {},
  thresholds: {},
};
