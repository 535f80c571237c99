// What per-test facts cost on Go, beside `go test -cover`. Run `npm run build` first, with `go` on the PATH.
//   node scripts/bench-go.mjs [ROUNDS] [MODULE_FOLDER]
// With no folder it runs a generated module. A given one is copied, as the benchmark edits it.
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { printComparison, printHeader } from "./timed.mjs";

const PACKAGES = 12;
const FILES = 5;
const FUNCTIONS = 10;
const TESTS = 50;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Each package but the first imports the first. Each test calls a function of both 20,000 times. */
function generate(root) {
  writeFileSync(join(root, "go.mod"), "module example.com/bench\n\ngo 1.20\n");
  const body = times(8, (step) => `\tif n > ${step * 3} {\n\t\tn--\n\t} else {\n\t\tn += 2\n\t}\n`).join("");
  for (const name of times(PACKAGES, (index) => `p${index}`)) {
    mkdirSync(join(root, name));
    for (let file = 0; file < FILES; file++) {
      const functions = times(FUNCTIONS, (at) => `func F${file * FUNCTIONS + at}(n int) int {\n${body}\treturn n\n}\n`);
      writeFileSync(join(root, name, `f${file}.go`), `package ${name}\n\n${functions.join("\n")}`);
    }
    const first = name === "p0" ? "" : "p0.";
    const tests = times(TESTS, (at) => {
      const loop = `for n := 0; n < 20000; n++ {\n\t\tsum += F${at}(n) + ${first}F${at}(n)\n\t}`;
      return `func TestF${at}(t *testing.T) {\n\tsum := 0\n\t${loop}\n\tif sum <= 0 {\n\t\tt.Fail()\n\t}\n}\n`;
    });
    const imports = `import "testing"\n${first && 'import "example.com/bench/p0"\n'}`;
    writeFileSync(join(root, name, "f_test.go"), `package ${name}\n\n${imports}\n${tests.join("\n")}`);
  }
}

/** A source file of the first package, which as a rule the others import. */
function firstSource(root) {
  const format = "{{if .GoFiles}}{{.Dir}}/{{index .GoFiles 0}}{{end}}";
  return execFileSync("go", ["list", "-f", format, "./..."], { cwd: root, encoding: "utf8" }).trim().split("\n")[0];
}

const [rounds = "3", given] = process.argv.slice(2);
const root = mkdtempSync(join(tmpdir(), "proofline-bench-"));
try {
  if (given) cpSync(given, root, { recursive: true });
  else generate(root);
  const name = given ? basename(given) : "Go";
  // Proofline passes -count=1 too: both use Go's cache of builds, and neither its cache of results.
  const suite = { root, coverage: ["go", "test", "-count=1", "-cover", "./..."] };
  const edited = firstSource(root);
  const prepare = () => appendFileSync(edited, `\nconst edit${Date.now()} = 1\n`);
  printHeader();
  printComparison(`${name}, nothing changed`, Number(rounds), suite);
  printComparison(`${name}, after an edit`, Number(rounds), { ...suite, prepare });
} finally {
  rmSync(root, { recursive: true, force: true });
}
