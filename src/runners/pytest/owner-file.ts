// The owner file that `new` writes for a Python function.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ownerPathFor } from "../../ownership/owner-path.ts";
import { readText } from "../../system/text.ts";
import type { NewOwnerFile, OwnerFileRequest } from "../runner.ts";
import { foldersAbove, PYTEST_CONFIGS } from "./detect.ts";

/** A method needs an instance, and a property is not called. */
function callOf(name: string, sourceText: string): string {
  const dot = name.lastIndexOf(".");
  if (dot < 0) return `${name}()`;
  const [holder, method] = [name.slice(0, dot), name.slice(dot + 1)];
  const inClass = sourceText.slice(Math.max(0, sourceText.search(`class ${holder.split(".").at(-1)}\\b`)));
  const [, decorators = ""] =
    new RegExp(`((?:^[ \\t]*@.*\\r?\\n)*)[ \\t]*(?:async )?def ${method}\\b`, "m").exec(inClass) ?? [];
  if (/@(static|class)method/.test(decorators)) return `${name}()`;
  if (method === "__init__") return `${holder}()`;
  return `${holder}().${method}${/property\b/.test(decorators) ? "" : "()"}`;
}

export function newOwnerFile({ root, config, sourcePath, sourceText, name }: OwnerFileRequest): NewOwnerFile {
  const { folder, suffix } = config.conventions;
  const above = foldersAbove(sourcePath);
  const has = (each: string, file: string): boolean => existsSync(join(root, each, file));
  const configs = Object.keys(PYTEST_CONFIGS);
  const home = above.find((each) => [...configs, "setup.py"].some((file) => has(each, file))) ?? "";
  const outermostPackage = above.findLastIndex((each) => each.length > home.length && has(each, "__init__.py"));
  const importRoot = above[outermostPackage + 1] as string;
  const below =
    outermostPackage < 0 ? sourcePath.slice(home.length).replace(/^src\//, "") : sourcePath.slice(importRoot.length);
  const module = below.replace(/(\/__init__)?\.py$/, "").replaceAll("/", ".");
  const [imported] = name.split(".");
  const text = [
    "import pytest",
    "",
    `from ${module} import ${imported}`,
    "",
    "",
    `@pytest.mark.skip(reason="To write: call ${name}, and assert on what it gives.")`,
    `def test_${name.replaceAll(".", "_").toLowerCase()}():`,
    `    assert ${callOf(name, sourceText)} == ...`,
    "",
  ].join("\n");
  const pattern = `*${suffix}.py`;
  const isSet = (words: string): boolean =>
    configs.some((file) => has(home, file) && readText(join(root, home, file)).includes(words));
  const warning = `Plain pytest cannot import a file with this name, which --doctest-modules makes it try. Add --import-mode=importlib to addopts.`;
  const breaksPlainRun = name.includes(".") && isSet("--doctest-modules") && !isSet("importlib");
  const advice = `Proofline runs it. For plain pytest to run it too, add ${pattern} to python_files, --import-mode=importlib to addopts, and ${folder} to testpaths if that is set.`;
  return {
    path: ownerPathFor(sourcePath, name, "py", home, config.conventions),
    text,
    advice: [...(isSet(pattern) ? [] : [advice]), ...(breaksPlainRun ? [warning] : [])],
  };
}
