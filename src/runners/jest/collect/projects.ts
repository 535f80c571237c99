// Each project's config gets our runtime, and a cache folder of its own, so that Jest's never holds marked test code.
import { mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Spec } from "../../../collect/records.ts";
import { hashText } from "../../../model/hash.ts";
import { relativePath } from "../../../system/paths.ts";
import type { ProjectConfig } from "../internals.ts";

const TS_JEST = /[\\/]node_modules[\\/]ts-jest[\\/]/;

export const testFilesPath = (launch: string): string => join(launch, "test-files.json");

/** `built` is where this folder's files are once built. */
export function withOurRuntime(
  config: ProjectConfig,
  project: string | undefined,
  runtime: string,
  built: string,
  isPlain: boolean,
): ProjectConfig {
  const cacheDirectory = join(tmpdir(), `jest_proofline_${hashText(config.cacheDirectory).slice(0, 12)}`);
  mkdirSync(cacheDirectory, { recursive: true, mode: 0o700 });
  const named = { ...config, cacheDirectory, proofline: { runtime: config.runtime ?? runtime, project } };
  if (isPlain) return named;
  return {
    ...named,
    runtime: join(built, "runtime.entry.cjs"),
    transform: config.transform.map(([pattern, path, options]) =>
      TS_JEST.test(path) ? [pattern, join(built, "ts-jest.entry.cjs"), { path, options }] : [pattern, path, options],
    ),
  };
}

export function specOf(root: string, file: string, { proofline }: ProjectConfig): Spec {
  return { file: relativePath(root, file), ...(proofline?.project && { project: proofline.project }) };
}
