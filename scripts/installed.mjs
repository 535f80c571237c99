// Real runners and peers for tests and benchmarks. They are installed outside the repository, once, so that a
// project under test cannot reach our node_modules and `npm ci` stays small.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import spawn from "cross-spawn";

/** A folder whose node_modules holds these packages. A project made inside it finds them. */
export function installed(...packages) {
  const cache = join(realpathSync(tmpdir()), `proofline-packages-${userInfo().username}`);
  const folder = join(cache, createHash("sha256").update(packages.join()).digest("hex").slice(0, 12));
  if (existsSync(join(folder, "node_modules/.package-lock.json"))) return folder;

  mkdirSync(cache, { recursive: true });
  const staging = mkdtempSync(join(cache, "staging-"));
  writeFileSync(join(staging, "package.json"), '{"private":true}');
  const flags = ["--prefix", staging, "--no-audit", "--no-fund", "--prefer-offline", "--loglevel=error"];
  const options = { cwd: staging, stdio: ["ignore", "ignore", "inherit"] };
  const { status, error } = spawn.sync("npm", ["install", ...flags, ...packages], options);
  if (status !== 0) throw error ?? new Error(`npm could not install ${packages.join(" ")}.`);
  try {
    renameSync(staging, folder);
  } catch {
    // Another test file finished the same install first.
    rmSync(staging, { recursive: true });
  }
  return folder;
}
