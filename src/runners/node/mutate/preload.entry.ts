// Comes before the project's own `--import`s, so that a loader which strips types is handed the compiled text.
import { register } from "node:module";
import { readSetup } from "../../../mutate/execute/worker/connection.ts";

register("./hooks.entry.js", { parentURL: import.meta.url, data: readSetup() });
