/** They stand apart from the schema so that merging does not load zod. */
export const DEFAULT_RULES = {
  conventions: { folder: "ucases", suffix: "_unit", fileLevel: true },
  findings: {},
  thresholds: {},
};
