import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { execute, proofline, reportOf } from "../support/cli.ts";
import { denoEnvironment, denoProgram } from "../support/deno-project.ts";
import { scratch, writeTree } from "../support/scratch.ts";

const BODY = "function total() {\n  return 1;\n}\n";
const OWNER = "ucases/src/cart/total_unit.js";
const MISSING = "`npm test`";

const CASES = [
  { script: "vitest run", home: () => installed("vitest@4"), start: 'import { test } from "vitest";\ntest' },
  { script: "jest", home: () => installed("jest@30"), start: "test", jest: { roots: ["<rootDir>/src"] } },
  { script: "node --test", start: 'import { test } from "node:test";\ntest' },
  { script: "deno test", start: "Deno.test", files: { "deno.json": "{}" } },
];

test.for(CASES)(
  "after init, a failing owner file turns `$script` red, and the usual tests still run",
  async ({ script, home, start, jest, files }) => {
    const testFile = (name: string, body: string) => `${start}("${name}", () => { ${body} });\n`;
    const root = scratch(
      {
        "package.json": JSON.stringify(
          { type: jest ? "commonjs" : "module", scripts: { test: script }, jest },
          null,
          2,
        ),
        "src/cart.js": jest ? `${BODY}exports.total = total;\n` : `export ${BODY}`,
        "src/cart.test.js": testFile("usual", 'console.log("the usual test ran");'),
        ...files,
      },
      home?.(),
    );
    const programs = files ? dirname(denoProgram()) : join(home?.() ?? root, "node_modules/.bin");
    const options = { cwd: root, env: { ...denoEnvironment(root), PATH: programs + delimiter + process.env.PATH } };
    const strayNotes = async () =>
      (await reportOf(root, ["run"], options)).report.notes.filter((note) => note.includes(MISSING));

    expect((await proofline(["new", "src/cart.js", "total"], options)).stdout).toContain(`${MISSING} does not run it`);
    writeTree(root, { [OWNER]: testFile("owns", 'throw new Error("the owner file ran");') });
    expect((await execute("npm", ["test"], options)).status).toBe(0);
    expect(await strayNotes()).toEqual([expect.stringContaining(OWNER)]);

    expect((await proofline(["init"], options)).stdout).not.toContain("yourself");
    const { status, stdout, stderr } = await execute("npm", ["test"], options);
    expect(status).toBe(1);
    expect(stdout + stderr).toContain("the owner file ran");
    expect(stdout + stderr).toContain("the usual test ran");
    expect(await strayNotes()).toEqual([]);
    writeTree(root, { "src/tax.js": `${jest ? "" : "export "}${BODY}` });
    expect((await proofline(["new", "src/tax.js", "total"], options)).stdout).toMatch(/^Wrote [^\n]*\n$/);
  },
);
