// Times each hook against a bare `node -e ""`, in turns, so that a busy machine slows both alike.
// The hooks are only fed JSON about a scratch project. Run `npm run build` first. Exits 1 if one takes over 1.5×.
// Arguments, both optional: the number of rounds, and of files.
import { execFileSync, spawnSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { verdictPath } from "../dist/agents/hooks/last-verdict.js";
import { saveTreeState } from "../dist/agents/hooks/record-verdict.js";
import { median } from "./median.mjs";

const ROUNDS = Number(process.argv[2] ?? 30);
const FILES = Number(process.argv[3] ?? 5000);
const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const CLI = join(PACKAGE, "dist/cli/bin.cjs");
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "proofline-bench-")));
const root = join(scratch, "project");
// Variables such as NODE_EXTRA_CA_CERTS slow every start of Node, which would flatter the ratio.
const env = { PATH: process.env.PATH };

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2100);

function makeProject() {
  for (let n = 0; n < FILES; n++) {
    const path = `${n < 100 ? "oracle" : "src"}/d${n % 20}/f${n}${n % 10 === 1 ? ".test" : ""}.js`;
    write(join(root, path), `// ${n}\n`);
  }
  // git reads every file that is as young as its index, which few files of a real project are.
  pause();
  execFileSync(process.execPath, [CLI, "lock", "--hidden", "oracle"], { cwd: root });
  // As `init` sets it up: the agent starts a launcher, which finds the installed Proofline.
  cpSync(join(PACKAGE, "dist/agents/setup/launcher.cjs"), join(root, ".proofline/proofline.cjs"));
  write(join(root, ".gitignore"), "node_modules\n");
  mkdirSync(join(root, "node_modules"));
  symlinkSync(PACKAGE, join(root, "node_modules/proofline"));
  const identity = ["-c", "user.name=Benchmark", "-c", "user.email=bench@example.invalid"];
  for (const args of ["init -q", "add .", "commit -qm Start"])
    execFileSync("git", [...identity, ...args.split(" ")], { cwd: root });
  write(join(root, "src/d0/f100.js"), "// uncommitted\n");
  // The time that a run of the tests would take.
  pause();
  write(verdictPath(root), JSON.stringify({ verdict: "PASS", outputs: [], ...saveTreeState(root, []) }));
}

/** 100 MB, all of it one turn, so that the hook finds no prompt to stop at. */
function transcript(name, ending) {
  const line = (type, block) => `${JSON.stringify({ type, message: { role: type, content: [block] } })}\n`;
  const step =
    line("assistant", { type: "tool_use", id: "a", name: "Read", input: { file_path: "src/a.js" } }) +
    line("user", { type: "tool_result", tool_use_id: "a", content: "const a = 1;\n".repeat(300) });
  const path = join(scratch, name);
  for (let megabytes = 0; megabytes < 100; megabytes++)
    appendFileSync(path, step.repeat(Math.ceil(2 ** 20 / step.length)));
  appendFileSync(path, line("assistant", { type: "text", text: ending }));
  return { transcript_path: path };
}

/** Milliseconds of wall time, and of CPU time with the children's. */
function time(args, input, expected) {
  const began = performance.now();
  // With a socket as its input, bash would read the start-up files.
  const shell = ["--norc", "-c", '"$@"; code=$?; times; exit $code', "bash", process.execPath, ...args];
  const { status, stdout, stderr } = spawnSync("bash", shell, { cwd: root, env, input, encoding: "utf8" });
  const wall = performance.now() - began;
  if (status !== expected) throw new Error(`${args.join(" ")} exited ${status}, not ${expected}: ${stderr}`);
  const [own, ownSystem, user, system] = [...stdout.matchAll(/m([\d.]+)s/g)].map((match) => match[1] * 1000);
  return { wall: wall - own - ownSystem, cpu: user + system };
}

/** As an editor saves: the text stays, but the file and its folder are both touched. */
function saveAnew() {
  write(join(root, "src/d0/swap"), "// uncommitted\n");
  renameSync(join(root, "src/d0/swap"), join(root, "src/d0/f100.js"));
}

const medianOf = (runs, key) => median(runs.map((run) => run[key]));

try {
  makeProject();
  const bash = (command) => ({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });
  const cases = [
    ["pre-tool", "an edit, allowed", { tool_name: "Edit", tool_input: { file_path: join(root, "src/a.js") } }, 0],
    ["pre-tool", "a pipeline, allowed", bash("cd src && grep -rn total d1 | head -5 && npx vitest run ../oracle"), 0],
    ["pre-tool", "rg, narrowed", bash("rg total"), 0],
    ["pre-tool", "grep -r, narrowed", bash("grep -rn total ."), 0],
    ["pre-tool", "find | xargs, blocked", bash("find . -name '*.js' | xargs cat"), 2],
    ["stop", "100 MB, no claim", transcript("none.jsonl", "Done."), 0],
    ["stop", '100 MB, "tests pass"', transcript("pass.jsonl", "All tests pass."), 0],
    ["stop", '100 MB, "still running"', transcript("running.jsonl", "It is still running."), 2],
    ["stop", "the pass, a file saved anew", { transcript_path: join(scratch, "pass.jsonl") }, 0, saveAnew],
  ];
  console.log(
    `Median of ${ROUNDS}, Node ${process.version}, a project of ${FILES} files, a tenth of them tests, with 100 hidden`,
  );
  for (const [hook, name, input, expected, prepare] of cases) {
    prepare?.();
    const bare = [];
    const ours = [];
    for (let round = 0; round < ROUNDS; round++) {
      bare.push(time(["-e", ""], "", 0));
      ours.push(
        time([join(root, ".proofline/proofline.cjs"), "hook", hook], JSON.stringify({ cwd: root, ...input }), expected),
      );
    }
    const ratio = (key) => medianOf(ours, key) / medianOf(bare, key);
    const shown = (key) =>
      `${key} ${medianOf(ours, key).toFixed(0)}/${medianOf(bare, key).toFixed(0)} ms = ${ratio(key).toFixed(2)}×`;
    console.log(`${`${hook}: ${name}`.padEnd(34)} ${shown("wall")}   ${shown("cpu")}`);
    if (ratio("wall") > 1.5) process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
