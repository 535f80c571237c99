// Functions are a report's longest list. As rows without keys they are a third of the bytes to unpack and parse.
import type { FunctionReport } from "../model/report.ts";
import { STATES, type State } from "../model/words.ts";

export type FunctionRow = [
  name: string,
  line: number,
  endLine: number,
  state: number,
  covered: number,
  total: number,
  /** Null where they are its file's. */
  owners: string[] | null,
  branches: [covered: number, total: number] | null,
  tests: number | null,
  hash: string | null,
  kills: FunctionReport["kills"] | null,
];

/** Enough of a hash to notice a change. The rest would be bytes that cannot be compressed. */
const HASH_CHARACTERS = 10;

interface File {
  path: string;
  owners: string[];
}

export function rowOf(each: FunctionReport, file: File): FunctionRow {
  const { name, line, endLine, state, lines, owners, branches, tests, hash, kills } = each;
  const inherited = owners.length === file.owners.length && owners.every((owner, at) => owner === file.owners[at]);
  return [
    name,
    line,
    endLine,
    STATES.indexOf(state),
    lines.covered,
    lines.total,
    inherited ? null : owners,
    branches && [branches.covered, branches.total],
    tests,
    hash?.slice(0, HASH_CHARACTERS) ?? null,
    kills ?? null,
  ];
}

export function functionOf(row: FunctionRow, file: File): FunctionReport {
  const [name, line, endLine, state, covered, total, owners, branches, tests, hash, kills] = row;
  return {
    file: file.path,
    name,
    line,
    endLine,
    state: STATES[state] as State,
    lines: { covered, total },
    owners: owners ?? file.owners,
    branches: branches && { covered: branches[0], total: branches[1] },
    tests,
    hash: hash ?? undefined,
    kills: kills ?? undefined,
  };
}
