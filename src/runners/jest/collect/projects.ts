// Each project's config gets our runtime. That also gives it cache keys of its own, so that Jest's transform cache
// never hands plain Jest our code, nor us plain code.

import { join } from "node:path";
import type { Spec } from "../../../collect/records.ts";
import { relativePath } from "../../../system/paths.ts";
import type { ProjectConfig } from "../internals.ts";

const TS_JEST = /[\\/]node_modules[\\/]ts-jest[\\/]/;

export const testFilesPath = (launch: string): string => join(launch, "test-files.json");

/** `built` is the folder of this adapter's built files. */
export function withOurRuntime(
  config: ProjectConfig,
  project: string | undefined,
  runtime: string,
  built: string,
): ProjectConfig {
  return {
    ...config,
    runtime: join(built, "runtime.entry.cjs"),
    transform: config.transform.map(([pattern, path, options]) =>
      TS_JEST.test(path) ? [pattern, join(built, "ts-jest.entry.cjs"), { path, options }] : [pattern, path, options],
    ),
    proofline: { runtime: config.runtime ?? runtime, project },
  };
}

export function specOf(root: string, file: string, { proofline }: ProjectConfig): Spec {
  return { file: relativePath(root, file), ...(proofline?.project && { project: proofline.project }) };
}
