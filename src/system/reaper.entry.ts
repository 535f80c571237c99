// Takes the id of a Proofline that was killed, then PID:MARK for each tree that it left running.
import { tmpdir } from "node:os";
import { endTree } from "./process-tree.ts";
import { clearAbandoned } from "./temporary.ts";

const GRACE_SECONDS = 1;

const [killed, ...trees] = process.argv.slice(2);
await Promise.all(
  trees.map((tree) => {
    const [pid, mark = ""] = tree.split(":");
    return endTree(Number(pid), mark, GRACE_SECONDS);
  }),
);
clearAbandoned(tmpdir(), Number(killed));
