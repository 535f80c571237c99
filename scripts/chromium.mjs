// How tests and benchmarks start Chromium.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Without these, Chromium calls its maker's hosts at every start. */
export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** PROOFLINE_CHROMIUM, or the first on PATH. */
export function chromiumPath() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  return process.env.PROOFLINE_CHROMIUM ?? candidates.find(existsSync);
}
