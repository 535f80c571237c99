import type { MiddlewareHandler } from "hono";
import { getCookie } from "hono/cookie";
import { addressOf, type Env, type Exchange, originOf } from "../http/context.ts";
import { Problem } from "../http/problem.ts";
import { hashSecret } from "../secrets.ts";
import type { Service } from "../service.ts";
import { tokenHashOfSession } from "../store/sessions.ts";
import { unauthorized } from "./authorize.ts";
import { findCaller } from "./caller.ts";
import { createRateLimit } from "./rate-limit.ts";

export const SESSION_COOKIE = "proofline_session";

/**
 * A browser sends the cookie by itself, also for another site's form, so a change must come from our own pages.
 * SameSite alone would let in a sibling subdomain. No page can set either of these headers.
 */
function isFromOurPage(c: Exchange): boolean {
  const site = c.req.header("sec-fetch-site");
  return site ? site === "same-origin" : c.req.header("origin") === originOf(c);
}

/** Finds who is calling, and holds them to the rate limit. What they may do is for `authorize`. */
export function authenticate(service: Service): MiddlewareHandler<Env> {
  const { rateLimit } = service.settings;
  const waitFor = createRateLimit(rateLimit);
  return async (c, next) => {
    const bearer = /^bearer\s+(.*)$/i.exec(c.req.header("authorization") ?? "")?.[1]?.trim();
    const session = bearer ? undefined : getCookie(c, SESSION_COOKIE);
    const tokenHash = bearer ? hashSecret(bearer) : session && (await tokenHashOfSession(service.db, session));
    const caller = tokenHash ? await findCaller(service, tokenHash) : undefined;
    c.set("caller", caller);

    const wait = caller?.admin ? undefined : waitFor(caller?.tokenHash ?? addressOf(c));
    if (wait) {
      const detail = `This is over the limit of ${rateLimit} requests a minute. Try again in ${wait} s.`;
      throw new Problem(429, detail, { headers: { "retry-after": String(wait) } });
    }
    if (bearer && !caller) throw unauthorized("This token is unknown or revoked. Ask an admin for a new one.");
    const changes = c.req.method !== "GET" && c.req.method !== "HEAD";
    if (changes && !bearer && (session || !c.req.path.startsWith("/api/")) && !isFromOurPage(c)) {
      throw new Problem(
        403,
        "This request came from another site. Do it from this service's own page, or send a token.",
      );
    }
    await next();
  };
}
