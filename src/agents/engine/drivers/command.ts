// An agent as a plain command: the prompt on its standard input, the answer on its standard output.
import { StringDecoder } from "node:string_decoder";
import { watch } from "../../../system/watchdog.ts";
import { type Call, LONGEST_ANSWER, type Said } from "./driver.ts";
import { describeEnding } from "./ending.ts";

const LOGGED_STDERR = 20_000;

/** The form that most agents' own MCP settings have. */
function mcpConfig({ mcpServers }: Call): string {
  const entries = mcpServers.map(({ name, ...rest }) => [name, { type: "url" in rest ? "http" : "stdio", ...rest }]);
  return JSON.stringify({ mcpServers: Object.fromEntries(entries) });
}

export async function driveCommand(call: Call): Promise<Said> {
  const decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  const output = { stdout: "", stderr: "" };
  const ended = await watch(call.command, [], {
    ...call.limits,
    shell: true,
    cwd: call.cwd,
    env: { ...call.env, PROOFLINE_MCP_CONFIG: mcpConfig(call) },
    input: call.prompt,
    onOutput(chunk, stream) {
      output[stream] = (output[stream] + decoders[stream].write(chunk)).slice(-LONGEST_ANSWER);
    },
  }).done;
  if (output.stderr.trim()) call.report({ type: "message", kind: "stderr", text: output.stderr.slice(-LOGGED_STDERR) });
  const { stop, code } = ended;
  const failure = stop || code === 0 ? undefined : describeEnding(call.command, ended, output.stderr);
  return { text: output.stdout, failure, stop };
}
