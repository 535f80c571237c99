// Written by `proofline init`. Commit it, and do not edit it: the settings of your coding agents start it.
// It runs the installed Proofline. Where there is none yet, as in a fresh clone, hooks.cjs answers the hooks.
const { existsSync, realpathSync } = require("node:fs");
const { delimiter, join } = require("node:path");

const [command, hook] = process.argv.slice(2);

function installed() {
  const bin = "proofline/dist/cli/bin.cjs";
  const programs = (process.env.PATH ?? "").split(delimiter);
  // A release from before this file knows the tools of only one agent.
  const isRecent = (path) => existsSync(join(realpathSync(path), "../../agents/setup/launcher.cjs"));
  const among = (folders, name) =>
    folders.map((folder) => join(folder, name)).find((path) => existsSync(path) && isRecent(path));
  return among(module.paths, bin) ?? among(programs, "proofline") ?? among(programs, `node_modules/${bin}`);
}

// Most agents let a call through when its hook fails in any other way than by exit 2.
if (hook === "pre-tool") {
  process.on("exit", (code) => {
    if (code !== 0) process.exitCode = 2;
  });
}

try {
  const path = installed();
  if (!path) throw new Error("Proofline is not installed. Install this project's dependencies.");
  require(path);
} catch (error) {
  if (command === "hook") {
    require("./hooks.cjs");
  } else {
    console.error(error.message);
    process.exitCode = 2;
  }
}
