// Apart from the schemas, so that a browser can use it without zod.

export const WEAKNESSES = ["fallback", "boundary", "state", "illegal-input", "enumeration", "other"] as const;
export type Weakness = (typeof WEAKNESSES)[number];

/** The heading of each group of survivors. */
export const WEAKNESS_TITLES: Record<Weakness, string> = {
  fallback: "An untested default or fallback",
  boundary: "Boundary equality",
  state: "State never read back",
  "illegal-input": "Illegal input",
  enumeration: "An enumeration not walked",
  other: "A result never checked",
};
