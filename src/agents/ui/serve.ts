// Serves the page on loopback. An agent can read our files, so they hold only a token's hash. That is enough for a
// restarted run to know the link of a tab that is still open.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { z } from "zod";
import { messageOf, UsageError } from "../../model/errors.ts";
import type { Verdict } from "../../model/words.ts";
import { hashOf } from "../engine/workspace/snapshots.ts";
import { createApp } from "./app.ts";
import type { Inbox } from "./inbox.ts";
import { keptIn } from "./kept.ts";

export interface Page {
  /** The token is its fragment, which a browser puts in no address that it asks for. */
  link: string;
  /** Its link works again when the run is resumed. */
  close(): Promise<void>;
  /** For a run that has ended. The command has yet to write its report, and an open page waits for that verdict. */
  closeAtExit(readVerdict: () => Verdict | undefined): void;
}

const HOST = "127.0.0.1";
const MOST_LINKS = 100;
const LAST_VIEW_MILLISECONDS = 500;
const addressSchema = z.object({ port: z.int().min(1).max(65_535), hashes: z.array(z.string()) });

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, HOST), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (port !== 0) return listen(server, 0);
    throw new UsageError(
      `The page cannot be served on ${HOST}: ${messageOf(error)}. Leave out --ui to use the terminal.`,
    );
  }
}

export async function servePage(inbox: Inbox): Promise<Page> {
  const kept = keptIn(inbox.run.out, "page.json", addressSchema);
  const earlier = kept.read();
  const token = randomBytes(24).toString("base64url");
  const closing = new AbortController();
  let verdict: Verdict | undefined;
  const app = createApp(inbox, {
    isOwnHost: (host) => host === `${HOST}:${port}` || host === `localhost:${port}`,
    isToken: (given) => hashes.includes(hashOf(given)),
    closing: closing.signal,
    verdict: () => verdict,
  });
  const server = createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }) as Server;
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => sockets.add(socket.once("close", () => sockets.delete(socket))));
  const port = await listen(server, earlier?.port ?? 0);
  // If another program has the old port, an open tab has been sending its token there.
  const hashes = [...(port === earlier?.port ? earlier.hashes : []), hashOf(token)].slice(-MOST_LINKS);
  try {
    kept.write({ port, hashes });
  } catch (error) {
    server.close();
    throw error;
  }
  const leave = inbox.attend();
  async function close(): Promise<void> {
    leave();
    closing.abort();
    const cut = setTimeout(() => server.closeAllConnections(), LAST_VIEW_MILLISECONDS);
    await new Promise((resolve) => server.close(resolve));
    clearTimeout(cut);
  }
  function closeAtExit(readVerdict: () => Verdict | undefined): void {
    kept.write(undefined);
    server.unref().on("connection", (socket) => socket.unref());
    for (const socket of sockets) socket.unref();
    process.once("beforeExit", () => {
      verdict = readVerdict();
      void close();
    });
  }
  return { link: `http://${HOST}:${port}/#${token}`, close, closeAtExit };
}
