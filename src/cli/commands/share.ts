import { type Command, InvalidArgumentError, Option } from "commander";
import { findTarget } from "../../service/client/target.ts";
import type { ShareView } from "../../service/coverage/api/shares.ts";
import { printColumns } from "../columns.ts";
import { type RootFlags, rootOf, withRoot } from "../flags.ts";
import { clientOf, findProjectRoute, type ServiceFlags, withService } from "../service-flags.ts";

interface Flags extends RootFlags, ServiceFlags {
  expires: string;
  source?: boolean;
  list?: boolean;
  revoke?: string;
}

function parseExpiry(text: string): string {
  if (/^([1-9]\d{0,3}|never)$/.test(text)) return text;
  throw new InvalidArgumentError("Give a whole number of days, or `never`.");
}

function printShares(shares: ShareView[]): void {
  printColumns(
    ["ID", "COMMIT", "SOURCE", "MADE BY", "EXPIRES", "STATE"],
    shares.map(({ id, sha, source, values, createdBy, expiresAt, state }) => [
      id,
      sha.slice(0, 8),
      `${source ? "shown" : "left out"}${values ? ", may show failures' values" : ""}`,
      createdBy,
      expiresAt ?? "never",
      state,
    ]),
  );
}

async function share(commit: string | undefined, flags: Flags): Promise<void> {
  const client = clientOf(flags);
  const project = await findProjectRoute(client, flags);
  if (flags.list) return printShares(await client.all(`${project}/shares`));
  if (flags.revoke !== undefined) {
    await client.json("DELETE", `${project}/shares/${encodeURIComponent(flags.revoke)}`);
    return console.log(`Revoked ${flags.revoke}.`);
  }

  const target = findTarget(rootOf(flags), undefined, { commit }, process.env);
  const body = {
    source: flags.source === true,
    expiresInDays: flags.expires === "never" ? null : Number(flags.expires),
  };
  const made = await client.json<ShareView & { url: string }>("POST", `${project}/commits/${target.commit}/shares`, {
    body,
    tries: 1,
  });
  const until = made.expiresAt ? `until ${made.expiresAt.slice(0, 10)}` : "with no end";
  console.error(
    `Anyone with this link sees the report of ${made.sha.slice(0, 8)}, ${made.source ? "with" : "without"} its source, ${until}.`,
  );
  console.error(`To take it back: proofline share --revoke ${made.id}`);
  console.log(made.url);
}

export function define(command: Command): void {
  const making = ["expires", "source"];
  withService(withRoot(command))
    .argument("[commit]", "one that is uploaded (default: HEAD)")
    .option("--expires <days>", "a number of days, or `never`", parseExpiry, "30")
    .option("--source", "show the source code too, but still no failure's values")
    .option("--no-source", "leave it out, which is the default")
    .addOption(new Option("--list", "list the project's links").conflicts([...making, "revoke"]))
    .addOption(new Option("--revoke <id>", "revoke a link").conflicts(making))
    .action(share);
}
