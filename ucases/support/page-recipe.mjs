// A small recipe behind the flags of every `agent` command. Its argument is the shell line of an ACP agent.
import { readFileSync } from "node:fs";
import { Command } from "commander";
import { runRecipe, withAgentFlags } from "../../dist/cli/agent-flags.js";

async function recipe(run) {
  const documents = [
    { title: "Design", markdown: readFileSync("design.md", "utf8") },
    { title: "Deep", markdown: `${"> ".repeat(1000)}bottom` },
  ];
  await run.inWorkspace({}, async (workspace) => {
    await run.askAgent("design", { agent: "director", workspace, prompt: "Design it." });
    await run.gate("design", workspace, async () => ({ passed: true, facts: { red: 3 } }));
    const question = { kind: "gate", text: "Approve the design?", choices: ["approve", "revise"] };
    await run.askPerson("gate", { ...question, detail: { documents } });
    await run.askAgent("build", { agent: "builder", workspace, prompt: "Build it." });
    const { answer } = await run.askPerson("name", { kind: "open", text: "What is it called?" });
    run.show("result", { title: "Result", markdown: `It is called **${answer}**.` });
  });
}

const program = withAgentFlags(new Command()).argument("<acp>").parse();
const agents = { director: { command: "env; cat - *.txt" }, builder: { acp: program.args[0] } };
await runRecipe(program.opts(), {}, { recipe: "sample", inputs: {}, agents }, recipe);
