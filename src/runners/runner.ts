import type { Settings } from "../collect/settings.ts";
import type { RunnerName } from "../model/words.ts";
import type { Ended } from "../system/watchdog.ts";

export interface Launch {
  /** This launch's own folder. It holds the settings and gets the logs; an adapter may put files of its own there. */
  folder: string;
  /** The folder of the package whose tests are run. */
  cwd: string;
  /** The user's own, for the runner. */
  args: string[];
  settings: Settings;
}

export interface Invocation {
  command: string;
  args: string[];
  /** A variable set to undefined is taken away. */
  env?: Record<string, string | undefined>;
  /** The user asked for the runner's own report, so its output is passed on. */
  shown?: boolean;
  /** Called when the runner has ended, to log what only its own report tells. */
  after?(ended: Ended): void;
  /** Work for this process while it waits, in short steps. It only saves time, so it may be left unfinished. */
  meanwhile?: Iterable<unknown>;
}

/** An adapter starts a runner so that its modules pass through the instrumenter and its tests report to the probe. */
export interface Runner {
  name: RunnerName;
  invocation(launch: Launch): Invocation | Promise<Invocation>;
}
