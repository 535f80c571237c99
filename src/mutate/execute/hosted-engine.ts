// For a runner with a global setup: one host process starts all the workers, so that the setup runs once.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Engine, EngineError } from "./engine.ts";
import type { Sandbox } from "./sandbox.ts";
import { describeExit, startSocketWorker, within } from "./socket-worker.ts";
import type { FromHost, ToHost } from "./worker/protocol.ts";

/** Comments that give one file an environment of its own. */
const ENVIRONMENT = /@\w+-environment.*/g;
const TEARDOWN_MILLISECONDS = 30_000;

export interface Host {
  title: string;
  /** It takes the runner's arguments. */
  script: string;
  reruns: boolean;
}

export async function startHostedEngine(sandbox: Sandbox, { title, script, reruns }: Host): Promise<Engine> {
  const { root, args } = sandbox;
  const ours = new AbortController();
  // Not the run's signal: when the run is stopped, `close` still lets the project's global teardown run.
  const host = sandbox.node([script, ...args], {
    ipc: true,
    signal: ours.signal,
  });
  const gone = host.done.then(describeExit);
  const endings = new Map<number, (reason: string) => void>();
  const ready = new Promise<{ serial: boolean }>((resolve) => {
    host.child.on("message", (message: FromHost) => {
      if ("serial" in message) resolve(message);
      else endings.get(message.ended)?.(message.reason);
    });
  });
  const giveUp = (): void => ours.abort();
  sandbox.signal.addEventListener("abort", giveUp);
  const first = await Promise.race([ready, gone]);
  sandbox.signal.removeEventListener("abort", giveUp);
  if (typeof first === "string") {
    sandbox.signal.throwIfAborted();
    throw new EngineError(`${title} did not start for the mutants: ${first}`);
  }

  const tell = (message: ToHost): void => void host.child.send(message, () => {});
  const groups = new Map<string, string>();
  return {
    reruns: () => reruns,
    serial: first.serial,
    groupOf({ path, project }) {
      const environment = groups.get(path) ?? readFileSync(join(root, path), "utf8").match(ENVIRONMENT)?.join() ?? "";
      groups.set(path, environment);
      return `${project}\0${environment}`;
    },
    start: (testFile) =>
      startSocketWorker(sandbox, testFile, () => {
        const id = endings.size;
        const ended = new Promise<string>((resolve) => endings.set(id, resolve));
        tell({ start: id, file: join(root, testFile.path), project: testFile.project });
        return { ended: Promise.race([ended, gone]) };
      }),
    async close() {
      tell({ close: true });
      await within(TEARDOWN_MILLISECONDS, host.done);
      ours.abort();
      await host.done;
    },
  };
}
