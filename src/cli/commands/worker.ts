import { hostname } from "node:os";
import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { UsageError } from "../../model/errors.ts";
import { plural } from "../../model/phrases.ts";
import { plain } from "../../render/terminal-text.ts";
import { runWorker } from "../../service/review/worker/worker.ts";
import { firstSignal } from "../first-signal.ts";
import { parseCount, type RootFlags, rootOf, withRoot } from "../flags.ts";
import { clientOf, type ServiceFlags, withUrl } from "../service-flags.ts";

interface Flags extends RootFlags, ServiceFlags {
  slots: number;
  name: string;
  cache?: string;
  sandbox?: string;
  installEnv?: string[];
}

const MOST_SLOTS = 256;

function addVariable(name: string, earlier: string[] = []): string[] {
  if (!/^[A-Za-z_]\w*$/.test(name)) throw new InvalidArgumentError("Give a variable's name alone, such as NPM_TOKEN.");
  if (/^(PROOFLINE_|DATABASE_URL$)/i.test(name))
    throw new InvalidArgumentError("Proofline's own secrets go to no job.");
  return [...earlier, name];
}

async function work(flags: Flags): Promise<void> {
  const { slots, name, sandbox, installEnv } = flags;
  if (slots > MOST_SLOTS) throw new UsageError(`A worker has at most ${MOST_SLOTS} slots. Start several workers.`);
  if (sandbox?.trim() === "") throw new UsageError("--sandbox is empty. Give it a command, or leave it out.");
  const client = clientOf(flags);
  const cache = flags.cache && resolve(rootOf(flags), flags.cache);
  const stopping = new AbortController();
  void firstSignal().then(() => stopping.abort());
  console.log(
    `Worker ${name} has ${plural(slots, "slot")}, ${sandbox ? "each job in the sandbox" : "and no sandbox"}.`,
  );
  const say = (line: string): void => console.log(plain(line));
  await runWorker({ client, name, slots, cache, sandbox, installEnv, stopping: stopping.signal, say });
}

const ISOLATION = `
A job runs other people's code. It gets a fresh checkout and none of this process's variables.
Without --sandbox it can still use the network, and read and write all that this user can.`;

export function define(command: Command): void {
  withUrl(withRoot(command))
    .option("--slots <n>", "how many jobs run at once", parseCount, 1)
    .addOption(new Option("--name <name>", "shown in job logs").default(hostname(), "the host's name"))
    .option("--cache <dir>", "keeps sources and dependencies between starts; one folder for each worker")
    .option("--sandbox <command>", "a shell line that each job's command is appended to")
    .option("--install-env <name>", "pass this variable to the install step; repeatable", addVariable)
    .addHelpText("after", ISOLATION)
    .action(work);
}
