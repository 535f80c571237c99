import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { execute } from "../support/cli.ts";
import { goFile, goModule } from "../support/conformance/go-corpus.ts";
import { lacks, onPath } from "../support/needs.ts";
import { pythonFor } from "../support/python.ts";
import { reaches, remote } from "../support/review.ts";
import { scratch } from "../support/scratch.ts";
import { startService } from "../support/service.ts";

const python = pythonFor("new");

test.skipIf(lacks("go") || lacks("the new Python", python ?? false))(
  "a worker installs by Python's lockfile, and a passing candidate of Python or Go gets its facts and mutants",
  async () => {
    const installs = join(scratch(), "installs");
    const goCache = (await execute("go", ["env", "GOCACHE"])).stdout.trim();
    const bin = scratch({
      uv: `#!/bin/sh\necho "$*" >> ${installs}\nexec ${python} -m venv --without-pip --system-site-packages .venv\n`,
      // A job would compile Go's own library afresh.
      go: `#!/bin/sh\nGOCACHE=${goCache} exec ${onPath("go")} "$@"\n`,
    });
    for (const name of ["uv", "go"]) chmodSync(join(bin, name), 0o755);
    const repo = remote({
      ".gitignore": ".venv/\n",
      "api/uv.lock": "",
      "api/cart.py": "def one():\n    return 1\n\n\ndef twice(n):\n    return n + n\n",
      "api/test_cart.py": "from cart import one\n\n\ndef test_one():\n    assert one() == 1\n",
      "svc/go.mod": goModule("shop"),
      "svc/cart_test.go": goFile("cart", ""),
      "svc/cart.go": goFile("cart", "func Same(n int) int { return n }"),
    });
    const service = await startService({ args: ["--worker"], env: { PATH: bin + delimiter + process.env.PATH } });
    await service.json("PUT", "shop/repository", { body: { url: repo.url, runCandidates: true, runs: 1 } });
    const files = [
      {
        path: "api/ucases/cart/twice_unit.py",
        content: "from cart import twice\ndef test_it(): assert twice(3) == 6\n",
      },
      {
        path: "svc/cart.go.Same_unit_test.go",
        content: goFile("cart", "func TestSame(t *testing.T) { if Same(1) != 1 { t.Fail() } }"),
      },
    ];
    const { candidates } = await service.json("POST", "shop/candidates", { body: { files } });
    const ofPython = await reaches(service, "shop", candidates[0].id, "in-review");
    const ofGo = await reaches(service, "shop", candidates[1].id, "in-review");

    expect([ofPython.cause, ofGo.cause]).toEqual([null, null]);
    expect(ofPython.facts).toMatchObject({ outcome: "passed", added: { lines: 1 }, mutants: { survived: [] } });
    expect(ofPython.facts.mutants.newlyKilled).not.toEqual([]);
    expect(ofGo.facts).toMatchObject({ outcome: "passed", added: { lines: 1 }, mutants: { survived: [] } });
    expect(readFileSync(installs, "utf8")).toBe("sync --frozen\n");
    expect(await service.stop()).toBe(0);
  },
);
