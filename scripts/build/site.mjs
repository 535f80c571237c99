// Bundles site/**/*.entry.{ts,tsx,css} into dist/site/. An entry in site/diagrams/ holds Mermaid: it is stored as a
// report carries it, gzipped and with its hash for the content security policy, so rendering does no work for it.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { globSync } from "glob";
import { readNotices } from "../notices.mjs";

const CACHE = "node_modules/.cache/proofline";
/** Mermaid imports these only for a diagram that asks for them, and ours never do. */
const UNUSED_LAYOUTS = [
  ...["tree", "compass", "swimlane"].map((layout) => `@mermaid-js/core/layout/${layout}`),
  "@mermaid-js/diagram-flowchart/lanes",
];
const entries = globSync("site/**/*.entry.{ts,tsx,css}", { posix: true }).sort();
const isDiagram = (entry) => entry.startsWith("site/diagrams/");
const outputOf = (entry, extension) => `dist/${entry.replace(/\.entry\.\w+$/, extension)}`;

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

async function bundle(entry) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    format: "iife",
    target: ["chrome123", "firefox120", "safari17.5"],
    external: UNUSED_LAYOUTS,
    loader: { ".woff2": "dataurl" },
    logLevel: "warning",
  });
  // In an inline script, this sequence changes how the HTML parser looks for the script's end.
  return { text: outputFiles[0].text.replaceAll("<!--", "\\x3C!--"), inputs: Object.keys(metafile.inputs) };
}

async function packed(entry) {
  const digest = createHash("sha256");
  const sources = ["package-lock.json", "scripts/build/site.mjs", ...globSync("site/diagrams/*").sort()];
  for (const path of sources) digest.update(readFileSync(path));
  const cached = `${CACHE}/${digest.update(entry).digest("hex").slice(0, 16)}.json`;
  if (existsSync(cached)) return JSON.parse(readFileSync(cached, "utf8"));

  const { text, inputs } = await bundle(entry);
  const hash = `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const result = { text: JSON.stringify({ hash, data: gzipSync(text, { level: 9 }).toString("base64") }), inputs };
  write(cached, JSON.stringify(result));
  return result;
}

const bundled = await Promise.all(
  entries.map(async (entry) => {
    const { text, inputs } = await (isDiagram(entry) ? packed(entry) : bundle(entry));
    write(outputOf(entry, isDiagram(entry) ? ".json" : entry.endsWith(".css") ? ".css" : ".js"), text);
    return inputs;
  }),
);

// These packages are not installed with ours, so their notices travel with the bundles.
write("dist/site/LICENSES.txt", readNotices(bundled.flat()));
