import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import type { Project } from "../../agents/mcp/project.ts";
import { serve } from "../../agents/mcp/server.ts";
import { explanationOf, listOfSubjects } from "../explain/explain.ts";
import { type RootFlags, rootOf, withRoot } from "../flags.ts";
import { readEvidence } from "../last-evidence.ts";
import { readWork } from "../last-work.ts";
import { EVIDENCE_FILE, type OutFlags, outOf, withOut } from "../out-folder.ts";
import { projectPath } from "../project-path.ts";
import { explainFromReport } from "./explain.ts";
import { readWho, splitPlace } from "./who.ts";

export function projectFor(flags: RootFlags & OutFlags): Project {
  const root = rootOf(flags);
  const out = outOf(root, flags);
  const evidence = join(out, EVIDENCE_FILE);
  return {
    root,
    out,
    flags: flags.out === undefined ? [] : [`--out=${out}`],
    locate: (typed) => projectPath(root, typed),
    splitPlace: (place) => splitPlace(root, place),
    readEvidence: () => (existsSync(evidence) ? readEvidence(evidence) : undefined),
    readWork: () => readWork(out),
    readWho: (file, within) => readWho(root, out, file, within).answer,
    explainWord: (subject) => (subject === undefined ? listOfSubjects() : explanationOf(subject)),
    explainTest: (subject, name, shown) => explainFromReport(subject, name, flags, shown),
  };
}

export function define(command: Command): void {
  withOut(withRoot(command)).action((flags: RootFlags & OutFlags) =>
    serve(projectFor(flags), command.parent?.version() ?? ""),
  );
}
