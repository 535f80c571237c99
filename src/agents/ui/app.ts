// The page's routes. The page itself holds nothing of the run; all under /api needs the token from the link.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { stream } from "hono/streaming";
import { z } from "zod";
import { messageOf, UsageError } from "../../model/errors.ts";
import type { Verdict } from "../../model/words.ts";
import { renderTemplate } from "../../render/template.ts";
import { distPath } from "../../system/package-files.ts";
import { type Inbox, noteSchema } from "./inbox.ts";
import { bodyOf } from "./rows.ts";
import { viewOf } from "./standing.ts";

export interface Door {
  /** With the port. */
  isOwnHost(host: string): boolean;
  isToken(token: string): boolean;
  /** Once it is aborted, each open page gets the last view. */
  closing: AbortSignal;
  verdict(): Verdict | undefined;
}

const MOST_BYTES = 1 << 20;
/** An agent may report hundreds of things a second. */
const PAUSE_MILLISECONDS = 100;
const NONE = ["'none'"];
const SELF = ["'self'"];
const POLICY = {
  defaultSrc: NONE,
  scriptSrc: SELF,
  styleSrc: SELF,
  connectSrc: SELF,
  fontSrc: ["data:"],
  imgSrc: ["data:"],
  baseUri: NONE,
  formAction: NONE,
  frameAncestors: NONE,
};

/** A line of JSON now, and one after each change. */
function streamViews(c: Context, inbox: Inbox, { closing, verdict }: Door): Response {
  c.header("Content-Type", "application/x-ndjson");
  return stream(c, async (out) => {
    let isStale = true;
    const onChange = (): void => {
      isStale = true;
    };
    inbox.on("change", onChange);
    while (!out.aborted) {
      const isLast = closing.aborted;
      if (isStale || isLast) {
        isStale = false;
        await out.writeln(JSON.stringify({ ...viewOf(inbox), verdict: verdict() }));
      }
      if (isLast) break;
      await sleep(PAUSE_MILLISECONDS, undefined, { ref: false });
    }
    inbox.off("change", onChange);
  });
}

export function createApp(inbox: Inbox, door: Door): Hono {
  const app = new Hono();
  const readSite = (name: string): string => readFileSync(distPath(`site/agent/${name}`), "utf8");
  function post<Input>(path: string, schema: z.ZodType<Input>, act: (input: Input) => void): void {
    app.post(`/api/${path}`, async (c) => {
      const input = schema.safeParse(await c.req.json().catch(() => undefined));
      if (!input.success) return c.text(z.prettifyError(input.error), 400);
      act(input.data);
      return c.body(null, 204);
    });
  }

  app.use(secureHeaders({ contentSecurityPolicy: POLICY, strictTransportSecurity: false, xFrameOptions: "DENY" }));
  app.use(async (c, next) => {
    c.header("Cache-Control", "no-store");
    const { host = "", origin } = c.req.header();
    // Another site can point a name of its own at this machine, or post to it from the person's browser.
    if (door.isOwnHost(host) && (origin === undefined || origin === `http://${host}`)) return next();
    return c.text("Open the link that the terminal shows.", 403);
  });
  app.use("/api/*", async (c, next) => {
    if (door.isToken(c.req.header("Authorization")?.replace(/^Bearer /, "") ?? "")) return next();
    return c.text("This link is not the run's. Open the whole link that the terminal shows.", 401);
  });
  app.use(bodyLimit({ maxSize: MOST_BYTES, onError: (c) => c.text("That is over 1 MB. Shorten it.", 413) }));
  app.onError((error, c) => c.text(messageOf(error), error instanceof UsageError ? 409 : 500));

  app.get("/", (c) => c.html(renderTemplate("agent/page", {})));
  app.get("/page.js", (c) => c.body(readSite("page.js"), 200, { "Content-Type": "text/javascript; charset=utf-8" }));
  app.get("/page.css", (c) => c.body(readSite("page.css"), 200, { "Content-Type": "text/css; charset=utf-8" }));
  app.get("/api/views", (c) => streamViews(c, inbox, door));
  app.get("/api/events/:index", (c) => {
    const event = inbox.run.events[Number(c.req.param("index"))];
    return event ? c.json(bodyOf(event)) : c.notFound();
  });
  const { id, text } = noteSchema.shape;
  post("answer", z.object({ question: text, answer: text, comment: text.optional() }), (input) =>
    inbox.answer(input.question, input.answer, input.comment),
  );
  post("annotate", z.object({ question: text, note: noteSchema }), (input) =>
    inbox.annotate(input.question, input.note),
  );
  post("remove-note", z.object({ id }), (input) => inbox.removeNote(input.id));
  post("say", z.object({ id, text }), (input) => inbox.say(input.id, input.text));
  post("stop", z.object({}), () => inbox.stop());
  return app;
}
