import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Command, Option } from "commander";
import { hasConfig, loadConfig } from "../../config/load.ts";
import { encodeEvidence } from "../../formats/evidence-file.ts";
import { readInputs } from "../../formats/read.ts";
import { withoutSource } from "../../formats/without-source.ts";
import { UsageError } from "../../model/errors.ts";
import type { Evidence } from "../../model/evidence.ts";
import type { Analysis } from "../../model/report.ts";
import { EXIT } from "../../model/words.ts";
import { plain } from "../../render/terminal-text.ts";
import type { Forge } from "../../service/client/forge.ts";
import { sendUpload } from "../../service/client/send-upload.ts";
import { findBase, findTarget, labelledBy, type Target } from "../../service/client/target.ts";
import { parseCount, rootOf } from "../flags.ts";
import { type InputFlags, withInputs } from "../input-flags.ts";
import { checkOut, EVIDENCE_FILE, outOf, writeOutputs } from "../out-folder.ts";
import { clientOf, findProjectRoute, type ServiceFlags, withService } from "../service-flags.ts";

interface Flags extends InputFlags, ServiceFlags {
  commit?: string;
  branch?: string;
  run?: number;
  expect?: string[];
  source: boolean;
  out?: string;
  base?: string;
  comment?: boolean;
  status?: boolean;
  withdraw?: string;
}

/** Files are read here, where the checkout is: that resolves their paths, and adds the files that no input mentions. */
async function evidenceIn(files: string[], root: string, flags: Flags): Promise<Evidence> {
  const last = join(outOf(root, {}), EVIDENCE_FILE);
  if (files.length === 0 && !existsSync(last)) {
    throw new UsageError(`${last} does not exist. Run \`proofline run\` first, or name the coverage files to send.`);
  }
  const config = hasConfig(root) ? loadConfig(root) : undefined;
  const evidence = await readInputs(files.length > 0 ? files : [last], { ...flags, root, config });
  return flags.source ? evidence : withoutSource(evidence);
}

function forgeFor({ job }: Target): Forge {
  if (!job) throw new UsageError("--comment and --status work in GitHub Actions and GitLab CI, and this is neither.");
  return job.forge();
}

async function writeReport(
  out: string,
  analysis: Analysis,
  { commit, branch }: Target,
  url: string,
  source: boolean,
): Promise<void> {
  const { renderOutputs } = await import("../../render/outputs.ts");
  const { renderSummary } = await import("../../render/summary.ts");
  const files = await renderOutputs(analysis, { source, commit, branch });
  files.set("summary.md", renderSummary(analysis.report, { url }));
  writeOutputs(out, files.set("report.json", `${JSON.stringify(analysis.report)}\n`));
}

async function withdraw(id: string, root: string, flags: Flags): Promise<void> {
  const client = clientOf(flags);
  const { commit } = findTarget(root, undefined, flags, process.env);
  await client.json(
    "DELETE",
    `${await findProjectRoute(client, flags)}/commits/${commit}/uploads/${encodeURIComponent(id)}`,
  );
  console.log(`Withdrew ${id}.`);
}

async function upload(files: string[], flags: Flags): Promise<void> {
  const root = rootOf(flags);
  if (flags.withdraw !== undefined) return withdraw(flags.withdraw, root, flags);
  const client = clientOf(flags);
  const read = await evidenceIn(files, root, flags);
  const target = findTarget(root, read, flags, process.env);
  const { commit, branch, job } = target;
  const evidence = labelledBy(job, read, flags);

  const project = await findProjectRoute(client, flags);
  const { id, url } = await sendUpload(client, project, target, encodeEvidence(evidence));
  console.error(plain(`Upload ${id} is stored for ${commit.slice(0, 8)}${branch ? ` on ${branch}` : ""}.`));
  if (flags.expect) console.error(plain(`The commit is incomplete until it has each of: ${flags.expect.join(", ")}.`));
  console.log(url);

  for (const { kind, message } of evidence.parts.flatMap(({ faults }) => faults)) {
    if (kind !== "input") continue;
    console.error(
      plain(`proofline: ${message} The commit is INCONCLUSIVE until a later attempt, or --withdraw ${id}.`),
    );
    process.exitCode = EXIT.INCONCLUSIVE;
  }

  if (flags.out === undefined && !flags.comment && !flags.status) return;
  // These are checked only now, as a fault in them must not cost the commit its evidence.
  const out = flags.out === undefined ? undefined : outOf(root, flags);
  if (out) checkOut(out);
  const comment = flags.comment ? forgeFor(target) : undefined;
  const status = flags.status ? forgeFor(target) : undefined;
  const { publishReport } = await import("../../service/client/publish.ts");
  await publishReport(
    {
      client,
      project,
      root,
      target,
      base: findBase(root, target, flags.base),
      url,
      source: flags.source,
      comment,
      status,
    },
    async (analysis) => {
      if (out) await writeReport(out, analysis, target, url, flags.source);
    },
  );
}

export function define(command: Command): void {
  withService(withInputs(command)).registeredArguments[0]?.argOptional();
  command
    .addHelpText("after", "\nWith no file, it sends the last run's evidence.")
    .option("--commit <hash>", "the commit that was tested (default: from the evidence, git or CI)")
    .option("--branch <name>", "default: from CI or git")
    .option("--run <n>", "the CI run's number: a higher run replaces a lower one (default: from CI)", parseCount)
    .option(
      "--expect <suite>",
      "a suite that the commit is incomplete without (repeatable)",
      (suite, suites: string[] = []) => [...suites, suite],
    )
    .option("--no-source", "leave source text and failures' values out of the upload and the report")
    .option("--out <dir>", "write the whole commit's report here, compared with its base")
    .option(
      "--base <ref>",
      "compare with the merge base with this (default: the pull request's, or the default branch)",
    )
    .option("--comment", "keep one comment on the pull request up to date")
    .option("--status", "set the commit's status")
    .addOption(
      new Option("--withdraw <id>", "take an upload back, and send nothing").conflicts(["out", "comment", "status"]),
    )
    .action(upload);
}
