import type { Command } from "commander";
import { UsageError } from "../../model/errors.ts";
import { nearest } from "../../model/nearest.ts";
import { plain } from "../../render/terminal-text.ts";
import { explanationOf, listOfSubjects, SUBJECTS } from "../explain/explain.ts";
import { withRoot } from "../flags.ts";

export function define(command: Command): void {
  withRoot(command)
    .argument("[subject]", "a finding's code, or a topic such as config (default: list them)")
    .action((subject: string | undefined) => {
      const text = subject === undefined ? listOfSubjects() : explanationOf(subject);
      if (text !== undefined) return console.log(text);
      const meant = nearest(subject ?? "", SUBJECTS);
      const hint = meant ? `Did you mean ${meant}?` : "`proofline explain` lists them.";
      throw new UsageError(`"${plain(subject ?? "")}" is no finding's code or topic. ${hint}`);
    });
}
