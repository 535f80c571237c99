export interface Untaken {
  /** The source from where the choice starts. */
  code: string;
  words: string;
}

const SHOWN = 44;

/** Which way a line's code never went. Nothing where the key names no place, as LCOV's do not: a guess could be wrong. */
export function untakenOf(key: string, line: string): Untaken | undefined {
  const [, column, logical, arm] = /^(\d+)(l?):(\d+)$/.exec(key) ?? [];
  const rest = column === undefined ? "" : line.slice(Number(column)).trimEnd();
  if (rest === "") return undefined;
  const code = rest.length > SHOWN ? `${rest.slice(0, SHOWN)}…` : rest;
  const nth = Number(arm) + 1;
  if (logical) return { code, words: `Operand ${nth} was never evaluated` };
  if (/^if\s*\(/.test(rest)) return { code, words: nth === 1 ? "Never true" : "Never false" };
  return { code, words: `${/^switch\s*\(/.test(rest) ? "Case" : "Branch"} ${nth} was never taken` };
}
