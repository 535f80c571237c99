import type { Command } from "commander";
import { hasConfig, loadConfig } from "../../config/load.ts";
import { readInputs } from "../../formats/read.ts";
import { rulesOf } from "../../model/config.ts";
import { conclude, type ReportFlags, withReportFlags } from "../conclude.ts";
import { rootOf } from "../flags.ts";
import { type InputFlags, withInputs } from "../input-flags.ts";

export function define(command: Command): void {
  withReportFlags(withInputs(command)).action(async (inputs: string[], flags: InputFlags & ReportFlags) => {
    const root = rootOf(flags);
    const config = hasConfig(root) ? loadConfig(root) : undefined;
    const evidence = await readInputs(inputs, { ...flags, root, config });
    await conclude(evidence, root, flags, { rules: config && rulesOf(config), loneShard: flags.shard !== undefined });
  });
}
