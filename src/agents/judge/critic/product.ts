// Runs the product for one critic.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../../../model/errors.ts";
import { environmentFor } from "../../../system/shell/quote.ts";
import { type Ended, LONGEST_TIMER, watch } from "../../../system/watchdog.ts";

export interface ProductOptions {
  root: string;
  start: string;
  url: string;
  /** Seconds that it may take to answer. */
  ready: number;
  signal: AbortSignal;
}

export interface Product {
  /** How it ended, if it has done so by itself. */
  ending(): string | undefined;
  /** When it settles, nothing that the command started is left. */
  stop(): Promise<void>;
}

const POLL_MILLISECONDS = 100;

export const portOf = ({ port, protocol }: URL): number => Number(port || (protocol === "https:" ? 443 : 80));

async function isListening(url: URL): Promise<boolean> {
  const socket = connect({ host: url.hostname.replace(/[[\]]/g, ""), port: portOf(url) });
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

function fetchStatus(url: URL, signal: AbortSignal): Promise<number | undefined> {
  // A product on this machine signs its own certificate.
  const options = { signal, agent: false, rejectUnauthorized: false, headers: { accept: "text/html" } };
  return new Promise((resolve) => {
    const request = (url.protocol === "https:" ? https : http).get(url, options, (response) => {
      resolve(response.statusCode);
      response.destroy();
    });
    request.on("error", () => resolve(undefined));
  });
}

const lastWords = ({ lastOutput }: Ended): string => (lastOutput.trim() ? ` (${lastOutput.trim().slice(-600)})` : "");
const describeEnd = (ended: Ended): string => `ended with ${ended.signal ?? `exit ${ended.code}`}${lastWords(ended)}`;

/** Settles once the address answers with a status under 500. */
export async function startProduct({ root, start, url, ready, signal }: ProductOptions): Promise<Product> {
  const address = new URL(url);
  if (await isListening(address)) {
    throw new UsageError(
      `Something already answers at ${address.host}, and would be judged in the product's place. Stop it, or use another port.`,
    );
  }
  const stopper = new AbortController();
  const { done, child } = watch(start, [], {
    shell: true,
    cwd: root,
    env: environmentFor(root),
    signal: stopper.signal,
  });
  const exited = new AbortController();
  let ended: Ended | undefined;
  void done.then((result) => {
    ended = result;
    exited.abort();
  });
  const hasExited = (): boolean => ended !== undefined || (child.exitCode ?? child.signalCode) !== null;
  async function stop(): Promise<void> {
    stopper.abort();
    await done;
  }

  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), Math.min(ready * 1000, LONGEST_TIMER));
  const over = AbortSignal.any([signal, exited.signal, late.signal]);
  let status: number | undefined;
  while (!over.aborted && (status ?? 500) >= 500) {
    await sleep(POLL_MILLISECONDS);
    status = (await fetchStatus(address, over)) ?? status;
  }
  clearTimeout(timer);
  const wasOver = hasExited();
  if (!wasOver && (status ?? 500) < 500)
    return { stop, ending: () => (ended ? describeEnd(ended) : hasExited() ? "ended" : undefined) };

  await stop();
  signal.throwIfAborted();
  if (wasOver)
    throw new UsageError(`\`${start}\` ${describeEnd(await done)}. It must serve ${url}, and stay in the foreground.`);
  const how = status === undefined ? "did not answer" : `answered only with status ${status}`;
  throw new UsageError(
    `${url} ${how} in the ${ready} s after \`${start}\` began${lastWords(await done)}. Check the address, or raise --ready.`,
  );
}
