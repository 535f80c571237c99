// Writes the generated part of each reference page from the built program, so that each fact stands once.
// `npm run docs` builds and runs this. With --check it writes nothing, and exits 1 if a page is stale.
// Usage: node scripts/docs.mjs [--check] [FOLDER]
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { RULES } from "../dist/analyse/rules.js";
import { levelText } from "../dist/cli/explain/explain.js";
import { TOPICS } from "../dist/cli/explain/topics.js";
import { programFor } from "../dist/cli/program.js";

const MARKER = "<!-- `npm run docs` writes the rest of this page from the program. Edit the source, not this. -->";

const escaped = (text) => text.replace(/`[^`]*`|[<*$]/g, (found) => (found.length > 1 ? found : `\\${found}`));
const fenced = (text) => text && `\`\`\`text\n${text}\n\`\`\``;
const row = (cells) => `| ${cells.map((cell) => escaped(cell).replaceAll("|", "\\|")).join(" | ")} |`;
const table = (heads, rows) => [row(heads), `|${"---|".repeat(heads.length)}`, ...rows.map(row)].join("\n");

/** What a command adds below its flags in `--help`. */
function closingHelp(command) {
  let text = "";
  command.emit("afterHelp", { error: false, command, write: (more) => (text += more) });
  return text.trim();
}

const leaves = (command) => (command.commands.length > 0 ? command.commands.flatMap(leaves) : [command]);
const fullName = (command) => (command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name());

function flagsOf(command) {
  const help = command.createHelp();
  return command.options
    .filter(({ hidden }) => !hidden)
    .map((option) => ({
      name: option.long,
      cells: [`\`${option.flags}\``, help.optionDescription(option) + (option.mandatory ? " (required)" : "")],
    }));
}

/** Flags that three commands or more describe in the same words. A name is shared in one sense only. */
function sharedFlags(commands) {
  const all = commands.flatMap(leaves).flatMap(flagsOf);
  const shared = new Map();
  for (const { name, cells } of all) {
    const uses = all.filter((other) => other.cells.join() === cells.join()).length;
    if (uses >= 3 && !shared.has(name)) shared.set(name, cells);
  }
  return shared;
}

function commandBlocks(command, shared) {
  const heading = `${command.parent.parent ? "####" : "###"} ${fullName(command)}`;
  const opening = [heading, `${escaped(command.description())}.`];
  if (command.commands.length > 0) {
    return [...opening, ...leaves(command).flatMap((each) => commandBlocks(each, shared))];
  }
  const help = command.createHelp();
  const isShared = ({ name, cells }) => shared.get(name)?.join() === cells.join();
  const flags = flagsOf(command);
  const rows = [
    ...command.registeredArguments
      .filter(({ description }) => description)
      .map((each) => [`\`${each.name()}\``, help.argumentDescription(each)]),
    ...flags.filter((flag) => !isShared(flag)).map(({ cells }) => cells),
  ];
  const sharedNames = flags.filter(isShared).map(({ name }) => `\`${name}\``);
  return [
    ...opening,
    fenced(help.commandUsage(command)),
    rows.length > 0 && table(["argument or flag", "meaning"], rows),
    sharedNames.length > 0 && `[Shared flags](#shared-flags): ${sharedNames.join(", ")}.`,
    fenced(closingHelp(command)),
  ];
}

async function commands() {
  const load = (name) => import(`../dist/cli/commands/${name}.js`);
  const tasks = new Map();
  for (const listed of (await programFor([], load)).commands) {
    // The program defines only the command that it is asked for.
    const program = await programFor([listed.name()], load);
    const command = program.commands.find((each) => each.name() === listed.name());
    const task = command.helpGroup().replace(/:$/, "");
    tasks.set(task, [...(tasks.get(task) ?? []), command]);
  }
  const shared = sharedFlags([...tasks.values()].flat());
  const link = (command) => `[\`${command.name()}\`](#proofline-${command.name()})`;
  return [
    table(
      ["task", "commands"],
      [...tasks].map(([task, group]) => [task, group.map(link).join(", ")]),
    ),
    "## Shared flags",
    table(["flag", "meaning"], [...shared.values()]),
    ...[...tasks].flatMap(([task, group]) => [
      `## ${task}`,
      ...group.flatMap((command) => commandBlocks(command, shared)),
    ]),
  ];
}

function findings() {
  const yesOrNo = (value) => (value ? "yes" : "no");
  return [
    table(
      ["code", "what was seen", "can be waived", "config sets its level"],
      RULES.map(({ code, seen, waivable, configurable }) => [
        `[\`${code}\`](#${code})`,
        seen,
        yesOrNo(waivable),
        yesOrNo(configurable),
      ]),
    ),
    ...RULES.flatMap((rule) => [
      `## ${rule.code}`,
      `${rule.seen} ${levelText(rule)}`,
      ...rule.explanation,
      `**What to do.** ${rule.advice}`,
    ]),
  ];
}

const PAGES = { "commands.md": commands, "config.md": TOPICS.config.paragraphs, "findings.md": findings };

const { values, positionals } = parseArgs({ options: { check: { type: "boolean" } }, allowPositionals: true });
const folder = positionals[0] ?? fileURLToPath(new URL("../docs/reference", import.meta.url));
for (const [name, generate] of Object.entries(PAGES)) {
  const path = join(folder, name);
  const page = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
  const opening = page.split(MARKER)[0].trimEnd();
  const fresh = `${[opening, MARKER, ...(await generate())].filter(Boolean).join("\n\n")}\n`;
  if (fresh === page) continue;
  if (values.check) {
    console.error(`${name} is stale. Run \`npm run docs\`, and commit the result.`);
    process.exitCode = 1;
  } else {
    writeFileSync(path, fresh);
    console.log(`Wrote ${name}.`);
  }
}
