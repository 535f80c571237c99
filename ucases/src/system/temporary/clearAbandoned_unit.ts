import { spawnSync } from "node:child_process";
import { readdirSync, rmSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { clearAbandoned, makeTemporaryFolder } from "../../../../src/system/temporary.ts";
import { scratch } from "../../../support/scratch.ts";

test("clears the old folders of ended runs, and no other", () => {
  const made = makeTemporaryFolder("run");
  rmSync(made, { recursive: true });
  const running = basename(made);
  const ended = running.replace(
    `${process.pid.toString(36)}-`,
    `${spawnSync(process.execPath, ["-v"]).pid.toString(36)}-`,
  );
  const fresh = ended.replace("-run-", "-mutate-");
  const names = [running, ended, fresh, "proofline-Ab12Cd"];
  const parent = scratch({
    ...Object.fromEntries(names.map((name) => [`${name}/modules/a`, ""])),
    "proofline-source/README.md": "",
  });
  for (const name of readdirSync(parent)) if (name !== fresh) utimesSync(join(parent, name), 1, 1);
  clearAbandoned(parent);
  expect(readdirSync(parent).sort()).toEqual([fresh, running, "proofline-source"]);
});
