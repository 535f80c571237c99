import { expect, test } from "vitest";
import { browse } from "../../../../../support/forms.ts";
import { remote } from "../../../../../support/review.ts";
import { scratch } from "../../../../../support/scratch.ts";
import { ADMIN, localService } from "../../../../../support/service.ts";

const api = await localService();
await api.json("PUT", "shop");
const admin = browse(api);
await admin.signIn(ADMIN);
const USUAL = { url: remote().url, runs: "3", capSeconds: "900", pollSeconds: "60" };
const save = async (fields: object) =>
  (await admin.open("/p/shop/repository")).send("Address", { ...USUAL, ...fields });

test("wrong fields are each named, and the form comes back as it was", async () => {
  const { said, html } = await save({ runs: "", watchBranches: "main a..b", runCandidates: "on" });
  expect(said.split("\n")).toEqual([
    "“Runs of each candidate” must be a number.",
    "“Branches to watch” must be a name that git allows for a branch.",
  ]);
  expect(html).toMatch(/value="main a\.\.b".*name="runCandidates" checked.*name="mutate">/s);
});

test("an address or a branch that is not there is saved only on a second word", async () => {
  expect((await save({ url: scratch() })).said).toContain("The service cannot open");
  const asked = await save({ watchBranches: "main, mian" });
  expect(asked.said).toContain("has no branch mian.");
  expect((await api.call("GET", "shop/repository")).status).toBe(409);
  expect((await asked.send("Save all the same")).said).toBe("The settings are saved.");
  expect((await api.json("GET", "shop/repository")).watchBranches).toEqual(["main", "mian"]);
});

test("a folder that the branch lacks is saved only on a second word", async () => {
  const saveFolder = (folder: string) => save({ folder, watchBranches: "" });
  expect((await saveFolder("src/cart.js")).said).toContain("has no folder src/cart.js on main.");
  expect((await saveFolder("src")).said).toContain("the service can read the repository");
  const asked = await saveFolder("scr");
  expect(asked.said).toContain("has no folder scr on main.");
  expect((await api.json("GET", "shop/repository")).folder).toBe("src");
  await asked.send("Save all the same");
  expect((await api.json("GET", "shop/repository")).folder).toBe("scr");
});
