import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { Exchange } from "./context.ts";

export const HTML = "text/html; charset=utf-8";

/** A dashboard carries its own policy for scripts and styles. Framing can be forbidden only in a header. */
export const DASHBOARD_HEADERS = { "content-type": HTML, "content-security-policy": "frame-ancestors 'none'" };

export function takesGzip(c: Exchange): boolean {
  return /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/.test(c.req.header("accept-encoding") ?? "");
}

/** Large bodies are kept gzipped, as nearly every client takes them so. */
export async function sendGzipped(
  c: Exchange,
  gzipped: Uint8Array,
  headers: Record<string, string>,
): Promise<Response> {
  const packed = takesGzip(c);
  const body = packed ? gzipped : await promisify(gunzip)(gzipped);
  const encoding = packed ? { "content-encoding": "gzip" } : undefined;
  return c.body(body as Uint8Array<ArrayBuffer>, 200, { ...headers, ...encoding, vary: "accept-encoding" });
}
