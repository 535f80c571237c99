// The product: a page on which to guess a number. The page is read once, so a change needs a new start.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const page = readFileSync(new URL("page.html", import.meta.url));
createServer((_, response) => response.setHeader("content-type", "text/html; charset=utf-8").end(page)).listen(
  process.env.PORT ?? 4173,
  "127.0.0.1",
);
