// An agent as a plain command: the prompt on its standard input, the answer on its standard output.
import { StringDecoder } from "node:string_decoder";
import { watch } from "../../../system/watchdog.ts";
import { type Call, LONGEST_ANSWER, type Said } from "./driver.ts";
import { describeEnding, keepStderr } from "./ending.ts";

/** The form that most agents' own MCP settings have. */
function mcpConfig({ mcpServers }: Call): string {
  const entries = mcpServers.map(({ name, ...rest }) => [name, { type: "url" in rest ? "http" : "stdio", ...rest }]);
  return JSON.stringify({ mcpServers: Object.fromEntries(entries) });
}

export async function driveCommand(call: Call): Promise<Said> {
  const decoder = new StringDecoder();
  const stderr = keepStderr(call);
  let text = "";
  const ended = await watch(call.command, [], {
    ...call.limits,
    shell: true,
    cwd: call.cwd,
    env: { ...call.env, PROOFLINE_MCP_CONFIG: mcpConfig(call) },
    input: call.prompt,
    onOutput(chunk, stream) {
      if (stream === "stdout") text = (text + decoder.write(chunk)).slice(-LONGEST_ANSWER);
      stderr.onOutput(chunk, stream);
    },
  }).done;
  const lastWords = stderr.finish();
  const { stop, code } = ended;
  // A stopped task may have no answer in the log.
  if (stop && text) call.report({ type: "message", kind: "text", text });
  const failure = stop || code === 0 ? undefined : describeEnding(call.command, ended, lastWords);
  return { text, failure, stop };
}
