import { once } from "node:events";
import { readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { encodeEvidence } from "../../src/formats/evidence-file.ts";
import { lacksChromium, openPage } from "../support/browser.ts";
import { reportOf } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { shopEvidence } from "../support/shop.ts";

describe.skipIf(lacksChromium())("--site", () => {
  const BASE = "/pages/pr-7/";
  let [site, url] = ["", ""];
  const server = createServer(({ url = "" }, response) => {
    const path = url.split("?")[0].replace(BASE, "") || "index.html";
    readFile(join(site, path)).then(
      (body) =>
        response.writeHead(200, { "Content-Type": path.endsWith(".js") ? "text/javascript" : "text/html" }).end(body),
      () => response.writeHead(404).end(),
    );
  });
  beforeAll(async () => {
    const root = scratch({ "evidence.json.gz": encodeEvidence(shopEvidence()) });
    await reportOf(root, ["report", "evidence.json.gz", "--site"]);
    site = join(root, "reports/proofline/site");
    await once(server.listen(0, "127.0.0.1"), "listening");
    url = `http://127.0.0.1:${server.address().port}${BASE}`;
  });
  afterAll(() => void server.close().closeAllConnections());

  test("works under a sub-path, and loads a file's text and Mermaid only when they are shown", async () => {
    const { page, problems, requests } = await openPage(url);
    const asked = (name: string) => requests.some((request) => request.startsWith(`${url}data/${name}`));
    await page.getByRole("link", { name: "Files", exact: true }).click();
    await page.getByRole("searchbox").waitFor();
    expect([asked("texts"), asked("mermaid")]).toEqual([false, false]);
    await page.getByRole("link", { name: "cart.ts" }).click();
    await page.getByText("let sum = 0;").waitFor();
    expect([asked("texts"), asked("mermaid")]).toEqual([true, false]);
    await page.getByRole("link", { name: "Graph" }).click();
    await page.locator(".diagram svg").waitFor();
    expect(problems).toEqual([]);
  });

  test("works from the file system too", async () => {
    const { page, problems } = await openPage(`${pathToFileURL(join(site, "index.html"))}#/file/src/cart.ts`);
    expect(await page.locator("#L4").innerText()).toContain("let sum = 0;");
    expect(problems).toEqual([]);
  });

  test("names a data file that was not published", async () => {
    await rm(join(site, "data/texts-0.js"));
    const { page } = await openPage(`${url}#/file/src/cart.ts`);
    expect(await page.locator("#view .empty").innerText()).toContain("data/texts-0.js could not be loaded");
  });
});
