import { expect, test } from "vitest";
import { browse } from "../../../../support/forms.ts";
import { ADMIN, localService } from "../../../../support/service.ts";

const api = await localService();
const admin = browse(api);
await admin.signIn(ADMIN);
const USUAL = { visibility: "private", defaultBranch: "main", retentionDays: "" };

async function settingsOf(project: string) {
  await api.json("PUT", project);
  return admin.open(`/p/${project}/settings`);
}

test("a token's form that is sent twice makes one token, and shows it only to the session that made it", async () => {
  const page = await settingsOf("twice");
  const make = () => page.send("Make token", { name: "ci", scopes: ["read", "upload"] });
  const [first, second] = (await Promise.all([make(), make()])).map(({ html }) => /plt_[\w-]+/.exec(html)[0]);
  expect([second, (await api.call("GET", "twice", { token: first })).status]).toEqual([first, 200]);
  await admin.signIn(ADMIN);
  const later = await make();
  expect([later.said, later.html.includes("plt_")]).toEqual([expect.stringContaining("not shown again"), false]);
  expect((await api.json("GET", "twice/tokens")).total).toBe(1);
});

test("a wrong form comes back as it was typed, with the field named by its label", async () => {
  const page = await settingsOf("wrong");
  const token = await page.send("Make token", { name: 'a "b"' });
  expect([token.status, token.said]).toEqual([400, "“Scopes” must have at least one."]);
  expect(token.html).toContain('name="name" value="a &quot;b&quot;"');
  const days = await page.send("Default branch", { ...USUAL, defaultBranch: "trunk", retentionDays: "1.5" });
  expect(days.said).toBe("“Days to keep a commit” must be a whole number.");
  expect(days.html).toContain('value="trunk"');
  const branch = await page.send("Default branch", { ...USUAL, defaultBranch: "my branch" });
  expect(branch.said).toBe("“Default branch” must be a name that git allows for a branch.");
});

test("saving says so once, keeps a colleague's other change, and asks before it replaces one", async () => {
  const page = await settingsOf("both");
  await api.json("PUT", "both", { body: { visibility: "badges", defaultBranch: "theirs" } });
  const asked = await page.send("Default branch", { ...USUAL, defaultBranch: "mine" });
  expect(asked.said).toContain("someone set “Default branch” to theirs");
  expect((await asked.send("Use mine")).said).toBe("The settings are saved.");
  expect(await api.json("GET", "both")).toMatchObject({ visibility: "badges", defaultBranch: "mine" });
  expect((await settingsOf("both")).said).toBe("");
});

test("opening the source to all, or keeping fewer commits, waits for a yes; a script is not asked", async () => {
  const grave = { ...USUAL, visibility: "public", retentionDays: "7" };
  const asked = await (await settingsOf("grave")).send("Default branch", grave);
  expect(asked.said).toMatch(/could read the project's reports and source.*7 days would be deleted/);
  expect((await api.json("GET", "grave")).visibility).toBe("private");
  const scripted = await api.call("POST", "/p/grave/settings", { body: String(new URLSearchParams(grave)) });
  expect([scripted.status, (await api.json("GET", "grave")).visibility]).toEqual([303, "public"]);
});

test("revoking asks first, and deleting a project needs its name", async () => {
  const token = await api.tokenFor("doomed", ["read"], "ci");
  const asked = await (await settingsOf("doomed")).send("Revoke ci");
  expect((await api.call("GET", "doomed", { token })).status).toBe(200);
  const revoked = await asked.send("Revoke the token ci?");
  expect([revoked.said, (await api.call("GET", "doomed", { token })).status]).toEqual([
    "The token ci is revoked.",
    401,
  ]);

  const deleting = await revoked.send("Delete this project");
  expect((await deleting.send("Delete this project", { name: "doom" })).said).toContain("type doomed");
  expect((await deleting.send("Delete this project", { name: "doomed" })).said).toBe("The project doomed is deleted.");
  expect((await api.call("GET", "doomed")).status).toBe(404);
});

test("a page's address works with a slash at its end", async () => {
  const reply = await api.call("GET", "/p/shop/settings/?a=1");
  expect([reply.status, reply.headers.get("location")]).toEqual([302, "/p/shop/settings?a=1"]);
});
