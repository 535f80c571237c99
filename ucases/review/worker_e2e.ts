import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { CART_TEXT, eventually, reaches, remote, startWorker } from "../support/review.ts";
import { scratch } from "../support/scratch.ts";
import { startService } from "../support/service.ts";

test("serve --worker runs a monorepo's candidates with no other set-up: a fake one is named, and a failing one is not retried", async () => {
  const installs = join(scratch(), "installs");
  const setup = `echo once >> ${installs} && ln -s ${join(installed("vitest@4"), "node_modules")} node_modules`;
  const repo = remote({
    "shop/package.json": '{ "type": "module" }',
    "shop/proofline.config.json": JSON.stringify({ setup, runner: "vitest" }),
    "shop/vitest.config.js": 'export default { test: { include: ["ucases/**/*_unit.js"] } };',
    "shop/src/cart.js": CART_TEXT,
  });
  const service = await startService({ args: ["--worker"] });
  await service.json("PUT", "shop/repository", {
    body: { url: repo.url, folder: "shop", runCandidates: true, runs: 1, mutate: false },
  });
  const head = 'import { expect, test } from "vitest";\nimport { discount } from "../../../src/cart.js";\n';
  const files = [
    { path: "ucases/src/cart/total_unit.js", content: `${head}test("fake", () => expect(1).toBe(1));\n` },
    {
      path: "ucases/src/cart/discount_unit.js",
      content: `${head}test("wrong", () => expect(discount(5, false)).toBe(6));\n`,
    },
  ];
  const { candidates } = await service.json("POST", "shop/candidates", { body: { files } });
  const fake = await reaches(service, "shop", candidates[0].id, "in-review");
  const wrong = await reaches(service, "shop", candidates[1].id, "in-review");

  expect(fake.cause).toBeNull();
  expect(fake.facts.findings).toContainEqual(expect.objectContaining({ code: "zero-over-zero", level: "block" }));
  expect(wrong.facts).toMatchObject({
    outcome: "failed",
    tests: [{ name: "wrong", error: expect.stringContaining("6") }],
  });
  expect((await service.json("GET", "shop/jobs")).items).toEqual(
    Array(3).fill(expect.objectContaining({ state: "done", tries: 1 })),
  );
  expect(readFileSync(installs, "utf8")).toBe("once\n");
  expect(await service.stop()).toBe(0);
});

test("slots run side by side, only an install gets its variables, and a worker that is stopped gives its jobs back", async () => {
  const marks = scratch();
  const setup = `touch ${marks}/$$-$NPM_TOKEN-$OTHER; sleep 200`;
  const repo = remote({ "proofline.config.json": JSON.stringify({ setup }) });
  const service = await startService();
  const token = await service.tokenFor("shop", ["worker"]);
  const worker = startWorker(service.url, token, ["--slots", "2", "--install-env", "NPM_TOKEN"], {
    NPM_TOKEN: "given",
    OTHER: "kept",
  });
  await service.json("PUT", "shop/repository", { body: { url: repo.url } });
  await eventually(async () => (await (await service.call("GET", "/p/shop/pool")).text()).includes("s own"));
  await service.json("PUT", "shop/repository", { body: { watchBranches: ["main"] } });
  await eventually(() => readdirSync(marks).length === 2);
  expect(readdirSync(marks)).toEqual(Array(2).fill(expect.stringMatching(/^\d+-given-$/)));

  expect(await worker.stop()).toBe(0);
  expect((await service.json("GET", "shop/jobs")).items).toEqual(
    Array(2).fill(expect.objectContaining({ state: "queued", tries: 0 })),
  );
  expect(readdirSync(marks).filter((mark) => existsSync(`/proc/${Number.parseInt(mark, 10)}/cwd`))).toEqual([]);

  const reader = startWorker(service.url, await service.tokenFor("shop", ["read"]));
  expect(await reader.closed).toBe(2);
  expect(reader.output).toContain("lacks the worker scope");
});
