// Runs on Node's hooks thread. Where the project has loaders, it stands both below and above them, under two URLs.
import type { InitializeHook, LoadHook } from "node:module";
import type { Instrument } from "../../../collect/module-cache.ts";
import { LAUNCH_VARIABLE } from "../../../collect/settings.ts";
import { withInstrumented } from "./loaded.ts";
import { readOptions, stagesFor } from "./options.ts";

let instrument: Instrument | undefined;

export const initialize: InitializeHook<string | undefined> = (launch = process.env[LAUNCH_VARIABLE]) => {
  if (!launch || !process.env.NODE_TEST_CONTEXT) return;
  instrument = stagesFor(launch, readOptions(launch))[import.meta.url.endsWith("?before") ? "before" : "after"];
};

export const load: LoadHook = async (url, context, next) => {
  const loaded = await next(url, context);
  return instrument ? withInstrumented(url, loaded, instrument) : loaded;
};
