// Runs on Node's hooks thread, below the project's own loaders, so that they compile what is already instrumented.
import type { InitializeHook, LoadHook } from "node:module";
import type { Instrument } from "../../../collect/module-cache.ts";
import { LAUNCH_VARIABLE } from "../../../collect/settings.ts";
import { withInstrumented } from "./loaded.ts";
import { instrumentFor, readOptions } from "./options.ts";

let instrument: Instrument | undefined;

export const initialize: InitializeHook<string | undefined> = (launch = process.env[LAUNCH_VARIABLE]) => {
  if (launch && process.env.NODE_TEST_CONTEXT) instrument = instrumentFor(launch, readOptions(launch));
};

export const load: LoadHook = async (url, context, next) => {
  const loaded = await next(url, context);
  return instrument ? withInstrumented(url, loaded, instrument) : loaded;
};
