// A scripted agent that speaks the Agent Client Protocol by hand, so that it shares no code with our client.
// Its script is a JSON list of acts: in the file that its argument names, or else the prompt itself.
// ACP_AGENT_GREETING makes it fail before it has a prompt.
import { execSync, spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const greeting = process.env.ACP_AGENT_GREETING;
const waiting = new Map();
let lastId = 0;
let session;
let onCancel = () => {};

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const update = (update) => send({ method: "session/update", params: { sessionId: "s", update } });
const say = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });

/** Says the reply, as a line of JSON. */
async function request(method, params) {
  const id = ++lastId;
  send({ id, method, params: { sessionId: "s", ...params } });
  const { result, error } = await new Promise((resolve) => waiting.set(id, resolve));
  say(`${JSON.stringify(error ? { error: error.message } : result)}\n`);
}

const OPTIONS = ["allow_always", "allow_once", "reject_once"].map((kind) => ({ kind, optionId: kind, name: kind }));
const ACTS = {
  say,
  update,
  session: () => say(JSON.stringify(session)),
  shell: (line) => void execSync(line),
  read: (params) => request("fs/read_text_file", params),
  write: (params) => request("fs/write_text_file", params),
  permit: ({ options = OPTIONS, ...tool }) =>
    request("session/request_permission", { options, toolCall: { toolCallId: `t${lastId}`, ...tool } }),
  leave: (file) => writeFileSync(file, `${process.pid} ${spawn("sleep", ["600"], { detached: true }).pid}`),
  hang: () => new Promise(() => setInterval(() => {}, 1000)),
  untilCancel: () =>
    new Promise((resolve) => {
      onCancel = resolve;
    }),
  crash(code) {
    console.error("out of memory");
    process.exit(code);
  },
  flood(count) {
    for (let at = 0; at < count; at++) say("x");
  },
  deafen: () => void process.stdin.destroy(),
  stop: (stopReason) => ({ result: { stopReason } }),
  error: (error) => ({ error }),
};

const METHODS = {
  initialize: () => ({
    result: {
      protocolVersion: greeting === "version" ? 99 : 1,
      authMethods: [{ id: "login", name: "Log in", description: "Run `scripted login`" }],
    },
  }),
  "session/new"(params) {
    session = params;
    if (greeting === "auth") return { error: { code: -32000, message: "Authentication required" } };
    return { result: { sessionId: "s" } };
  },
  async "session/prompt"({ prompt }) {
    for (const act of JSON.parse(process.argv[2] ? readFileSync(process.argv[2], "utf8") : prompt[0].text)) {
      const [[name, argument]] = Object.entries(act);
      const reply = await ACTS[name](argument);
      if (reply?.result || reply?.error) return reply;
    }
    return { result: { stopReason: "end_turn" } };
  },
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params, ...reply } = JSON.parse(line);
  if (method === "session/cancel") onCancel();
  else if (method) send({ id, ...(await METHODS[method](params)) });
  else waiting.get(id)?.(reply);
});
