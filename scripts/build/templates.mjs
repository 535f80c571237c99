// Precompiles templates/**/*.hbs into one file, so that rendering needs only Handlebars' small runtime.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { globSync } from "glob";
import Handlebars from "handlebars";

const specs = globSync("**/*.hbs", { cwd: "templates", posix: true, ignore: "prompts/**" })
  .sort()
  .map((path) => {
    const text = readFileSync(`templates/${path}`, "utf8");
    // Indenting a partial's output would change inline scripts and styles, and so break their hashes.
    const spec = Handlebars.precompile(text, { preventIndent: true, knownHelpersOnly: true });
    return `${JSON.stringify(path.replace(/\.hbs$/, ""))}: ${spec}`;
  });
writeFileSync("dist/templates.cjs", `module.exports = {\n${specs.join(",\n")}\n};\n`);
// Prompts stay text, so that a project can copy one to replace it.
cpSync("templates/prompts", "dist/prompts", { recursive: true });
