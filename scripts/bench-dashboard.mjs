// The dashboard of a large project, beside istanbul's HTML report of the same coverage.
// Usage: npm run build && node scripts/bench-dashboard.mjs [FILES]   (100 lines and 4 tests a file; needs Chromium)
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import istanbulCoverage from "istanbul-lib-coverage";
import { chromium } from "playwright-core";
import { analyse } from "../dist/analyse/analyse.js";
import { hashText } from "../dist/model/hash.js";
import { pack, unpack } from "../dist/model/int-set.js";
import { evidenceOf, sealPart } from "../dist/model/union.js";
import { renderOutputs } from "../dist/render/outputs.js";
import { outlineJavaScript } from "../dist/source/javascript/outline.js";
import { atomicWrite } from "../dist/system/atomic-write.js";
import { CHROMIUM_FLAGS, chromiumPath } from "./chromium.mjs";
import { installed } from "./installed.mjs";
import { median } from "./median.mjs";

const FILES = Number(process.argv[2] ?? 5000);
let seed = 1;
function below(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

// Names are drawn from thousands, so that the text compresses no better than real code does.
const WORDS = times(4000, () => times(3 + below(6), () => "etaoinshrdlucmfpgwyb"[below(20)]).join(""));
const word = () => `${WORDS[below(1 + below(WORDS.length))]}_`;
const functionText = (index) => `export function ${word()}${index}(input, options) {
  const first = input.${word()}(options.${word()}, ${below(500)});
  const second = ${word()}(first, "${word()} ${word()}");
  if (second.${word()} > first.${word()}) {
    throw new RangeError("${word()} ${word()} ${word()}");
  }
  options.${word()} = ${word()}(second) ?? ${below(100)};
  return { ${word()}: first, ${word()}: second };
}

`;

/** Each test runs three functions of its own file and two in each of eight others. One of those eight is file 0. */
function project() {
  const texts = new Map(
    times(FILES, (at) => [`src/area${at % 25}/part${at % 250}/file${at}.ts`, times(10, functionText).join("")]),
  );
  const files = [...texts].map(([path, text]) => outlineJavaScript(path, text));
  const covered = files.map(() => new Set());
  function touch(file, count) {
    const entered = times(count, () => below(9));
    const lines = entered.flatMap((index) => [2, 3, 4, 7, 8].map((offset) => index * 10 + offset));
    for (const index of entered) files[file].functions[index].executed = true;
    for (const line of lines) covered[file].add(line);
    return { file, lines: pack(lines), functions: pack(entered), branches: "" };
  }
  const tests = times(FILES * 4, (at) => {
    const own = at >> 2;
    const file = files[own].path.replace(".ts", ".test.ts");
    const name = times(5, word).join(" ");
    const text = `expect(${word()}(${below(99)})).toBe(${below(99)})`;
    const line = (at % 4) * 3 + 1;
    texts.set(file, `${texts.get(file) ?? ""}test("${name}", () => {\n  ${text};\n});\n`);
    const others = [...new Set([0, ...times(7, () => below(FILES))])].filter((other) => other !== own);
    const touches = at % 400 === 399 ? [] : [touch(own, 3), ...others.map((other) => touch(other, 2))];
    const checks = [{ file, line: line + 1, text, count: 1, compares: "values", swallowed: false }];
    const facts = { repeat: 0, grain: "case", outcome: "passed", scopes: [], assertions: 1, contacts: [] };
    return { ...facts, file, name, line, touches, checks, milliseconds: below(400) / 10 };
  });
  for (const [at, file] of files.entries()) Object.assign(file, { listed: true, covered: pack(covered[at]) });
  const testFiles = [...texts].slice(FILES).map(([path, text]) => {
    return { path, hash: hashText(text), selected: true, loaded: null, replacementChars: [], waivers: [], claims: [] };
  });
  const part = { suite: "default", shard: null, attempt: 1, tools: ["vitest"], origin: "run", rules: null };
  const sources = Object.fromEntries([...texts.values()].map((text) => [hashText(text), text]));
  return analyse(
    evidenceOf([sealPart({ ...part, files, testFiles, tests, scopes: [], faults: [], notes: [] })], sources),
  );
}

const peer = createRequire(join(installed("istanbul-lib-report@3", "istanbul-reports@3"), "index.js"));

function writeIstanbul({ facts, sources }, dir) {
  const coverageMap = istanbulCoverage.createCoverageMap({});
  const span = (line, last = line) => ({ start: { line, column: 0 }, end: { line: last, column: 80 } });
  for (const { path, lines, covered, functions } of facts.files) {
    const hit = new Set(unpack(covered));
    coverageMap.addFileCoverage({
      path,
      statementMap: { ...unpack(lines).map((line) => span(line)) },
      s: { ...unpack(lines).map((line) => Number(hit.has(line))) },
      fnMap: { ...functions.map(({ name, line, endLine }) => ({ name, decl: span(line), loc: span(line, endLine) })) },
      f: { ...functions.map(({ executed }) => Number(executed)) },
      branchMap: {},
      b: {},
    });
  }
  const context = peer("istanbul-lib-report").createContext({
    dir,
    coverageMap,
    sourceFinder: (path) => sources.get(path),
  });
  peer("istanbul-reports").create("html").execute(context);
}

async function timed(work) {
  const wall = performance.now();
  const cpu = process.cpuUsage();
  const value = await work();
  const { user, system } = process.cpuUsage(cpu);
  return {
    value,
    text: `${((performance.now() - wall) / 1000).toFixed(1)} s (${((user + system) / 1e6).toFixed(1)} s CPU)`,
  };
}

/** The median of three cold loads, until `selector` is on the page: wall time, and the CPU time of the page's thread. */
async function opened(browser, label, url, selector) {
  const runs = [];
  for (const _ of times(3, () => 0)) {
    const page = await browser.newPage();
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable");
    await page.goto(url, { waitUntil: "commit" });
    const wall = await page.evaluate(
      (wanted) =>
        new Promise(function look(done) {
          requestAnimationFrame(() =>
            document.querySelector(wanted) ? setTimeout(() => done(performance.now())) : look(done),
          );
        }),
      selector,
    );
    const { metrics } = await session.send("Performance.getMetrics");
    runs.push({ wall, cpu: metrics.find(({ name }) => name === "ThreadTime").value * 1000 });
    await page.close();
  }
  const cell = (key) => String(Math.round(median(runs.map((run) => run[key])))).padStart(5);
  console.log(`${label.padEnd(48)}${cell("wall")} ms${cell("cpu")} ms CPU`);
}

const bytesIn = (dir) =>
  readdirSync(dir, { recursive: true })
    .map((path) => statSync(join(dir, path)))
    .reduce((sum, each) => sum + (each.isFile() ? each.size : 0), 0);
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

const folder = mkdtempSync(join(tmpdir(), "proofline-bench-"));
const browser = await chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
try {
  const analysis = project();
  const ours = await timed(() => renderOutputs(analysis, { source: true, site: true }));
  for (const [path, text] of ours.value) atomicWrite(join(folder, path), text);
  const theirs = await timed(() => writeIstanbul(analysis, join(folder, "istanbul")));
  const size = statSync(join(folder, "index.html")).size;
  const theirSize = bytesIn(join(folder, "istanbul"));
  console.log(`${FILES} files, ${FILES * 100} lines, ${analysis.report.tests.length} tests`);
  console.log(`index.html ${megabytes(size)} in ${ours.text}; istanbul ${megabytes(theirSize)} in ${theirs.text}`);
  console.log(`${(theirSize / size).toFixed(1)}x smaller`);

  const whole = gzipSync(readFileSync(new URL(import.meta.resolve("mermaid/dist/mermaid.min.js")))).toString("base64");
  const kilobytes = ({ length }) => `${Math.round(length / 1000)} KB`;
  console.log(
    `Mermaid as carried ${kilobytes(ours.value.get("site/data/mermaid.js"))}; all of it would be ${kilobytes(whole)}`,
  );

  const url = (path) => pathToFileURL(join(folder, path)).href;
  const hot = "src/area0/part0/file0.ts";
  const last = analysis.report.files.at(-1).path;
  for (const page of ["index.html", "site/index.html"]) {
    await opened(browser, `${page}: first page, with marks ready`, url(page), "button.mark");
    await opened(browser, `${page}: a file`, `${url(page)}#/file/${last}`, "#L1");
    await opened(browser, `${page}: a file that every test ran`, `${url(page)}#/file/${hot}?line=2`, ".panel .tests");
  }
  await opened(browser, "index.html: all functions, sorted", `${url("index.html")}#/functions`, "#view tbody");
  await opened(browser, "istanbul: first page", url("istanbul/index.html"), ".footer");
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
