// For a user's command that runs in a scratch folder, not in the project.
import { existsSync } from "node:fs";
import { join, normalize } from "node:path";
import { withoutGitLocation } from "../system/git.ts";
import { quoted } from "../system/shell/quote.ts";

/** A script of the project that the command starts with gets its full path, unless the scratch folder has it too. */
export function withFullPath(command: string, root: string, isThere: (path: string) => boolean): string {
  const script = /^((?:\S+ +){0,3}?)((?:[\w.-]+\/)*[\w.-]+\.(?:[cm]?[jt]s|sh|py|rb|pl|lua)|^[\w.-]+\/[\w./-]+)(?= |$)/;
  return command.replace(script, (whole, before: string, path: string) => {
    if (isThere(normalize(path)) || !existsSync(join(root, path))) return whole;
    return before + quoted(join(root, path));
  });
}

/** Without the variables that say where the project is. */
export function blindEnvironment(root: string, folder: string): NodeJS.ProcessEnv {
  const kept = Object.entries(withoutGitLocation(process.env)).filter(
    ([name, value]) =>
      !/^(npm_|OLDPWD$|INIT_CWD$|CLAUDE_PROJECT_DIR$)/.test(name) && (value !== root || name === "HOME"),
  );
  return { ...Object.fromEntries(kept), PWD: folder };
}
