import { fileURLToPath } from "node:url";

/** A built file of this package. The path holds both from `src/` under the tests and from `dist/`. */
export function distPath(path: string): string {
  return fileURLToPath(new URL(`../../dist/${path}`, import.meta.url));
}
