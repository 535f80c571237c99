import { UsageError } from "../../../model/errors.ts";
import type { Call, Said } from "./driver.ts";

export async function driveAcp(_call: Call): Promise<Said> {
  throw new UsageError("This build cannot drive an agent by the Agent Client Protocol. Use --agent.");
}
