import { messageOf } from "../../../model/errors.ts";
import { createClient } from "../../client/client.ts";
import type { Service } from "../../service.ts";
import { deleteRows } from "../../store/rows.ts";
import { createToken } from "../../store/tokens.ts";
import { runWorker } from "./worker.ts";

/** One slot of the public pool inside the service's process, which speaks to it as any worker does. */
export async function startLocalWorker({ db, log }: Service, url: string): Promise<{ stop(): Promise<void> }> {
  const { row, secret } = await createToken(db, null, "local worker", ["worker"]);
  const stopping = new AbortController();
  const working = runWorker({
    client: createClient(url, secret),
    name: "local",
    slots: 1,
    stopping: stopping.signal,
    say: (line) => log("info", "worker", { line }),
  }).catch((error: unknown) => log("error", "worker-failure", { cause: messageOf(error) }));
  return {
    async stop() {
      stopping.abort();
      await working;
      await deleteRows(db, "tokens", { id: row.id });
    },
  };
}
