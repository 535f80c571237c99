import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../model/errors.ts";

export interface Reply {
  status: number;
  headers: Headers;
  bytes: Buffer;
}

export interface Sending {
  method: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
  /** 1 for a request that must not happen twice. */
  tries?: number;
  signal?: AbortSignal;
  onRetry?: (message: string) => void;
}

const TRIES = 6;
const FIRST_WAIT = 500;
const LONGEST_WAIT = 60_000;
const TIME_LIMIT = 300_000;

function mayPass(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}

/** Doubles, with jitter so that the shards of one pipeline do not all come back together. */
function waitBefore(retry: number, reply: Reply | undefined): number {
  const asked = Number(reply?.headers.get("retry-after")) * 1000 || 0;
  return Math.min(LONGEST_WAIT, Math.max(asked, FIRST_WAIT * 2 ** (retry - 1) * (0.75 + Math.random() / 2)));
}

/** Gives the last reply, whatever its status, and rejects where none came. A token never follows a redirect. */
export async function sendWithRetries(url: URL, sending: Sending): Promise<Reply> {
  const { method, headers, body, tries = TRIES, signal, onRetry } = sending;
  for (let tried = 1; ; tried++) {
    let reply: Reply | undefined;
    let cause: string;
    try {
      const limit = AbortSignal.timeout(TIME_LIMIT);
      const options = { method, headers, body, signal: signal ? AbortSignal.any([signal, limit]) : limit };
      const response = await fetch(url, { ...options, redirect: "manual" });
      reply = { status: response.status, headers: response.headers, bytes: Buffer.from(await response.arrayBuffer()) };
      if (!mayPass(reply.status) || tried >= tries) return reply;
      cause = `it answered ${reply.status}`;
    } catch (error) {
      signal?.throwIfAborted();
      const inner = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      cause = messageOf(inner) || (inner.code ?? "no answer");
      if (tried >= tries)
        throw new Error(`Cannot reach ${url.origin}: ${cause}. Check the address, and that it is running.`);
    }
    const wait = waitBefore(tried, reply);
    onRetry?.(`${url.origin}: ${cause}. Trying again in ${(wait / 1000).toFixed(1)} s.`);
    await sleep(wait, undefined, { signal });
  }
}
