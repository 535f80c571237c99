// The process that the stop hook starts when a test file may have changed. Its argument is the project's root.
import { atomicWrite } from "../../../system/atomic-write.ts";
import { lookAtTests } from "./look.ts";
import { statePath } from "./state.ts";

const root = process.argv[2] as string;
atomicWrite(statePath(root, "look"), JSON.stringify(await lookAtTests(root)));
