import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { chromiumPath } from "../../scripts/chromium.mjs";
import { openPage, seriousFaults } from "../support/browser.ts";
import { CLI, proofline, REPOSITORY } from "../support/cli.ts";
import { ACP_AGENT } from "../support/engine.ts";
import { freePort, listen } from "../support/loopback.ts";
import { lacks } from "../support/needs.ts";
import { scratch } from "../support/scratch.ts";
import { startWithPage } from "../support/with-page.ts";

async function judged(root: string, args: string[], env = {}) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const finished = await proofline(["judge", "--url", url, ...args], { cwd: root, env: { PORT: `${port}`, ...env } });
  const read = (path: string) => readFileSync(join(root, "reports/proofline", path), "utf8");
  expect(finished.stderr).toBe("");
  await expect(fetch(url)).rejects.toThrow();
  const events = read("agent/events.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { ...finished, events, opinion: JSON.parse(read("opinions/play.json")) };
}

function example(files: Record<string, string> = {}) {
  const root = scratch();
  cpSync(join(REPOSITORY, "examples/critic"), root, { recursive: true });
  for (const [path, text] of Object.entries(files)) writeFileSync(join(root, path), text);
  return root;
}

describe.skipIf(lacks("chromium", chromiumPath()))("a judge that uses the product", () => {
  test("a scripted critic plays the page, a repair is judged on a new start, and the fall is shown", async () => {
    const page = readFileSync(join(REPOSITORY, "examples/critic/page.html"), "utf8");
    const root = example({
      "page.html": page.replace("Type a number.", "NaN"),
      "repaired.html": page.replace("guess < SECRET", "guess > SECRET"),
    });
    const { status, stdout, opinion, events } = await judged(root, [
      "--repair",
      "cp repaired.html page.html",
      "--repairs",
      "1",
    ]);
    expect(stdout).toMatch(/Round 1 +Round 2\nplayable +9 +2 \(fell 7\)\nforgiving +4 +9 \(rose 5\)\n/);
    expect(status).toBe(1);
    const actions = opinion.rounds.flatMap(({ browser }) => browser.actions);
    const logged = events.filter(({ key }) => key?.includes("/browser-")).map(({ value }) => value);
    expect(logged).toMatchObject(actions);
    expect(logged[6]).toMatchObject({ tool: "text", text: expect.stringContaining("You win!") });
    expect(existsSync(join(root, "reports/proofline", actions.at(-1).screenshot))).toBe(true);
    expect(events.filter(({ type }) => type === "prompt").map(({ text }) => text)).toEqual([
      expect.not.stringContaining("SECRET"),
      events.find(({ type }) => type === "prompt").text,
    ]);
  });

  test("an ACP critic gets the tools by MCP, the browser stays on the product, and that may write its data", async () => {
    const reached = [];
    const other = await listen((request, response) => response.end(`${reached.push(request.url)}`));
    const page = `<title>Shop</title><p hidden>unseen</p><img src="${other}/image"><img src="/away">
      <a href="${other}/link">Link</a> <a href="/away">Redirect</a> <a href="${other}/tab" target="_blank">Tab</a>
      <a href="file:FOLDER/rubric.md">File</a> <a href="view-source:ORIGIN/">Source</a> <a href="/next" target="_blank">Next</a>
      <button onclick="confirm('Sure?')">Buy</button><button>Buy</button> <a style="cursor: pointer"><b>New Game</b></a>
      <script>new WebSocket("${other.replace("http", "ws")}/socket"); fetch("/away")</script>`;
    const calls = [
      ...["Link", "Redirect", "Tab", "File", "Source"].map((name) => ["click", { name }]),
      ["text", {}],
      ["click", { name: "Buy" }],
      ["click", { name: "Buy", nth: 1 }],
      ["press", { key: "NoSuchKey" }],
      ["open", { url: "/server.mjs" }],
      ["screenshot", {}],
    ];
    const root = example({
      "calls.json": JSON.stringify(calls),
      "server.mjs": `import { createServer } from "node:http";
        import { appendFileSync } from "node:fs";
        createServer(({ url, headers }, response) => {
          appendFileSync("visits.json", url);
          if (url === "/away") return response.writeHead(302, { location: "${other}/redirect" }).end();
          const page = ${JSON.stringify(page)}.replace("FOLDER", process.cwd()).replace("ORIGIN", "http://" + headers.host);
          response.setHeader("content-type", "text/html").end(page);
        }).listen(process.env.PORT, "127.0.0.1");`,
      "proofline.config.json": JSON.stringify({
        judges: { play: { rubric: "rubric.md", start: "node server.mjs", url: "http://localhost", reviewer: "false" } },
      }),
    });
    const acp = `node ${join(REPOSITORY, "ucases/support/mcp-critic.mjs")} ${join(root, "calls.json")}`;
    const { status, opinion } = await judged(root, ["--acp", acp]);
    const [{ output, browser }] = opinion.rounds;
    const { tools, files, results } = JSON.parse(output.split("\n")[0]);
    expect([status, reached, browser.blocked]).toEqual([0, [], [other]]);
    expect(files).toEqual(["browser.json", "browser.mjs"]);
    expect(tools).toEqual(expect.arrayContaining(["screenshot", "text", "click", "type", "press"]));
    expect(results.slice(5)).toEqual([
      expect.stringMatching(/^Title: Shop\n\n *Link Redirect.*- button "Buy"/s),
      expect.stringContaining("2 times"),
      expect.stringContaining("accepted: Sure?"),
      expect.stringContaining("Unknown key"),
      expect.stringContaining("no such tool"),
      expect.stringMatching(/^iVBOR/),
    ]);
    expect(results[5].match(/- clickable.*/g)).toEqual(['- clickable "New Game"']);
    expect(results[7]).toContain("Done. Call text or screenshot");
    expect(output).not.toContain("unseen");
    expect(browser.actions).toHaveLength(calls.length);
  });

  test("on the page a person permits a tool, sees the scores fall, and stops a critic, which no fallback replaces", async () => {
    const port = await freePort();
    const scores = (playable: number) => [{ shell: "node browser.mjs text" }, { say: `\nSCORE playable: ${playable}` }];
    const permit = { permit: { kind: "execute", title: "Run a script" } };
    const scripts = [[permit, ...scores(6)], scores(2), [{ shell: "node browser.mjs screenshot" }, { untilCancel: 1 }]];
    const folder = scratch(Object.fromEntries(scripts.map((script, at) => [`${at + 1}.json`, JSON.stringify(script)])));
    const acp = `echo >> ${folder}/calls; ${ACP_AGENT} ${folder}/$(($(wc -l < ${folder}/calls))).json`;
    const product = ["--start", `PORT=${port} node server.mjs`, "--url", `http://127.0.0.1:${port}`];
    const args = [CLI, "judge", ...product, "--acp", acp, "--repair", "true", "--fallback", "true"];
    const { link, ended, printed } = await startWithPage(example(), args, join(folder, "printed.txt"));
    const { page, problems } = await openPage(link);
    await page.getByRole("button", { name: "Allow", exact: true }).click();
    await page.getByRole("article", { name: "Scores" }).getByRole("row", { name: "playable 6 2 (fell 4)" }).waitFor();
    await page.getByText("screenshot round-3-critic/browser-1").waitFor();
    expect([await seriousFaults(page), problems]).toEqual([[], []]);
    await page.getByRole("button", { name: "Stop the run" }).click();
    await page.getByRole("heading", { name: "Finished INCONCLUSIVE" }).waitFor();
    await page.getByRole("article", { name: "Round 3" }).getByText("a person stopped it").waitFor();
    expect(await ended).toBe(3);
    expect(printed()).not.toContain("fallback");
    await expect(fetch(`http://127.0.0.1:${port}`)).rejects.toThrow();
  });

  test("no pass comes from a critic that never used the browser, or came too late", async () => {
    const pass = "printf 'I played it.\\nSCORE playable: 9\\nSCORE forgiving: 9\\n'";
    const late = `sleep 0.3; node browser.mjs text; ${pass}`;
    const { status, stdout, opinion } = await judged(example(), [
      "--budget",
      "0.2",
      "--reviewer",
      pass,
      "--fallback",
      late,
    ]);
    expect(stdout).toMatch(/it never used the browser.*it never saw the page/s);
    expect([status, opinion.rounds[0].scores]).toEqual([3, []]);
    expect(opinion.rounds[0].browser.actions).toMatchObject([{ error: expect.stringContaining("is up") }]);
  });
});
