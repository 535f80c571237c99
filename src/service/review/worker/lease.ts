// A worker's side of one job: heartbeats that carry the log, and the calls that the lease opens.
import { setTimeout as sleep } from "node:timers/promises";
import { type Call, type Client, refusalOf } from "../../client/client.ts";
import { type Assignment, MOST_LOG, MOST_LOG_AT_ONCE } from "../pool/protocol.ts";

const LOG_EVERY = 1000;

export interface Lease {
  /** Aborted when the service says that the job is no longer ours. */
  lost: AbortSignal;
  log(text: string): void;
  /** Under `/pool/jobs/ID`. Throws on a refusal. */
  call(method: string, path: string, call?: Call): Promise<Buffer>;
  /** Sends all that was logged so far. */
  flush(): Promise<void>;
  close(): void;
}

export function holdLease(client: Client, { id, lease, leaseSeconds }: Assignment): Lease {
  const lost = new AbortController();
  const closed = new AbortController();
  let unsent = "";
  let logged = 0;
  let beat = 0;
  let beatAt = performance.now();
  /** Kept until it is acknowledged, and sent again under the same number. */
  let sending: { beat: number; log: string } | undefined;
  let turn = Promise.resolve();

  const call: Lease["call"] = async (method, path, { query, ...rest } = {}) => {
    const reply = await client.send(method, `/pool/jobs/${id}${path}`, { ...rest, query: { ...query, lease } });
    if (reply.status === 409 || reply.status === 401) lost.abort();
    if (reply.status >= 300) throw refusalOf(reply);
    return reply.bytes;
  };

  async function send(): Promise<void> {
    do {
      if (!sending) {
        sending = { beat: ++beat, log: unsent.slice(0, MOST_LOG_AT_ONCE) };
        unsent = unsent.slice(MOST_LOG_AT_ONCE);
      }
      await call("POST", "/heartbeats", { body: sending, tries: 1, signal: AbortSignal.timeout(leaseSeconds * 500) });
      sending = undefined;
      beatAt = performance.now();
    } while (unsent);
  }

  // The service may be restarting. The job goes on, and the next heartbeat tries again.
  const flush = (): Promise<void> => (turn = turn.then(send).catch(() => {}));

  async function keepAlive(): Promise<void> {
    while (!lost.signal.aborted) {
      await sleep(Math.min(LOG_EVERY, leaseSeconds * 200), undefined, closed);
      if (unsent || sending || performance.now() - beatAt > leaseSeconds * 200) await flush();
    }
  }
  keepAlive().catch(() => {});

  function log(text: string): void {
    if (logged <= MOST_LOG) unsent += text;
    logged += text.length;
  }
  return { lost: lost.signal, log, call, flush, close: () => closed.abort() };
}
