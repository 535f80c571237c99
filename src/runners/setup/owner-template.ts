import { posix } from "node:path";
import { parseJavaScript } from "../../source/javascript/parse.ts";
import { isFunction, keyName, unwrap } from "../../source/javascript/walk.ts";
import type { OwnerFileStyle } from "../runner.ts";

export interface Starting {
  style: OwnerFileStyle;
  sourcePath: string;
  sourceText: string;
  ownerPath: string;
  name: string;
  /** The owner file is run as CommonJS. */
  commonJs: boolean;
}

/** What to import for a function: `{ total }`, `{ Cart }` for `Cart.add`, or a default. Undefined if not exported. */
function bindingFor({ sourcePath, sourceText, name }: Starting): string | undefined {
  const top = name.split(".")[0] as string;
  for (const statement of parseJavaScript(sourcePath, sourceText).program.body) {
    if (statement.type === "ExportDefaultDeclaration") {
      const value = unwrap(statement.declaration);
      const own =
        value.type === "Identifier"
          ? value.name
          : isFunction(value) || value.type === "ClassDeclaration"
            ? value.id?.name
            : undefined;
      if (top === "default" || own === top) return top === "default" ? "subject" : top;
    }
    if (statement.type !== "ExportNamedDeclaration") continue;
    const { declaration, specifiers } = statement;
    const ids =
      declaration?.type === "VariableDeclaration" ? declaration.declarations.map(({ id }) => id) : [declaration?.id];
    if (ids.some((id) => id?.type === "Identifier" && id.name === top)) return `{ ${top} }`;
    const alias = specifiers.find(({ local }) => keyName(local, false) === top);
    const outside = alias && keyName(alias.exported, false);
    if (outside) return outside === "default" ? top : `{ ${outside} }`;
  }
  if (
    new RegExp(
      `module\\.exports\\s*=\\s*(async\\s+)?(function\\*?\\s+|class\\s+)?${top.replace(/\W/g, "\\$&")}\\b`,
    ).test(sourceText)
  )
    return top;
  if (!/\bexports\b/.test(sourceText)) return undefined;
  return top === "default" ? "subject" : `{ ${top} }`;
}

export function ownerTemplate(starting: Starting): string {
  const { style, name, commonJs, sourcePath, ownerPath } = starting;
  const path = posix.relative(posix.dirname(ownerPath), sourcePath);
  const load = (binding: string, from: string): string =>
    commonJs
      ? `const ${binding} = require(${JSON.stringify(from)});`
      : `import ${binding} from ${JSON.stringify(from)};`;
  const harness = style.testModule ? [load("{ test }", style.testModule)] : [];
  const binding = bindingFor(starting);
  const subject = binding
    ? load(binding, style.specifier?.(path) ?? path)
    : `// ${name} is not exported from ${sourcePath}: reach it through a function that is.`;
  const title = JSON.stringify(`${name} does what it should`);
  const todo = style.todo?.(title) ?? `test.todo(${title});`;
  return [...harness, subject, "", todo, ""].join("\n");
}
