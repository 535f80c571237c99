import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { z } from "zod";
import { type App, originOf } from "../http/context.ts";
import { readForm } from "../http/input.ts";
import { page } from "../http/layout.ts";
import { hashSecret } from "../secrets.ts";
import { endSession, SESSION_SECONDS, startSession } from "../store/sessions.ts";
import { SESSION_COOKIE } from "./authenticate.ts";
import { findCaller, hasScope } from "./caller.ts";

const formSchema = z.object({
  token: z.string().trim(),
  // Only a path on this service: a browser reads `//host` and `/\host` as another site.
  next: z
    .string()
    .regex(/^\/(?![/\\])[!-~]*$/)
    .catch("/"),
});

export function signInPages(app: App): void {
  app.get("/sign-in", (c) => page(c, "sign-in", { title: "Sign in" }, { next: "/" }));

  app.post("/sign-in", async (c) => {
    const service = c.get("service");
    const { token, next } = await readForm(c, formSchema);
    const caller = await findCaller(service, hashSecret(token));
    if (!caller || !hasScope(caller, "read")) {
      const fault = caller
        ? "This token lacks the read scope, so no page would open."
        : "This token is unknown or revoked.";
      return page(c, "sign-in", { title: "Sign in", status: caller ? 403 : 401 }, { next, fault });
    }
    setCookie(c, SESSION_COOKIE, await startSession(service.db, caller.tokenHash), {
      httpOnly: true,
      sameSite: "Lax",
      secure: originOf(c).startsWith("https:"),
      maxAge: SESSION_SECONDS,
    });
    return c.redirect(next, 303);
  });

  app.post("/sign-out", async (c) => {
    await endSession(c.get("service").db, getCookie(c, SESSION_COOKIE) ?? "");
    deleteCookie(c, SESSION_COOKIE);
    return c.redirect("/", 303);
  });
}
