// `find`, tried on the locked files and their folders alone: what it does to any other file does not matter here.
import { basename } from "node:path";
import { forFind } from "./exclusions.ts";
import { type Call, offer, pathIn, touch } from "./shell.ts";

interface Entry {
  path: string;
  isFolder: boolean;
  pruned?: boolean;
}
type Test = (entry: Entry) => boolean;

const WITH_VALUE = /^-([acm](time|min)|newer\w*|size|perm|user|group|links|inum|i?regex|printf|m(ax|in)depth)$/;

/** In `find` and in git's pathspecs, `*` also matches a slash. */
export function wildcard(pattern: string, flags = ""): RegExp {
  const source = pattern.replace(/\[[\w-]+\]|[^\w]/g, (part) => {
    if (part.length > 1) return part;
    return part === "*" ? ".*" : part === "?" ? "." : `\\${part}`;
  });
  return new RegExp(`^${source}$`, flags);
}

function compile(words: string[], { shell }: Call, print: Test): Test {
  function action(word: string): Test {
    if (word === "-delete") {
      return ({ path, isFolder }) => {
        if (!isFolder) touch(shell, "write", [path]);
        return true;
      };
    }
    const end = words.findIndex((each) => each === ";" || each === "+");
    const command = words.splice(0, end === -1 ? words.length : end + 1).filter((each) => !/^[;+]$/.test(each));
    return ({ path }) => {
      const filled = command.map((each) => each.replaceAll("{}", () => path));
      shell.command(filled, shell);
      return true;
    };
  }
  function primary(): Test {
    const word = words.shift() ?? "";
    if (word === "!" || word === "-not") {
      const inner = primary();
      return (entry) => !inner(entry);
    }
    if (word === "(") return either();
    if (/^-i?(name|path|wholename)$/.test(word)) {
      const pattern = wildcard(words.shift() ?? "", word.startsWith("-i") ? "i" : "");
      return ({ path }) => pattern.test(/^-i?name/.test(word) ? basename(path) : path);
    }
    if (word === "-type") {
      const types = words.shift() ?? "";
      return ({ isFolder }) => types.includes(isFolder ? "d" : "f");
    }
    if (word === "-prune") return (entry) => (entry.pruned = true);
    if (/^-(delete|exec|execdir|ok|okdir)$/.test(word)) return action(word);
    if (WITH_VALUE.test(word)) words.shift();
    return word.startsWith("-print") ? print : () => word !== "-empty";
  }
  function either(): Test {
    const choices: Test[][] = [[]];
    while (words.length > 0 && words[0] !== ")") {
      if (words[0] === "-o" || words[0] === "-or") {
        words.shift();
        choices.push([]);
      } else choices.at(-1)?.push(primary());
    }
    words.shift();
    return (entry) => choices.some((tests) => tests.every((test) => test(entry)));
  }
  return either();
}

export function followFind(call: Call): string[] {
  const args = call.args.filter((arg, index) => index > 0 || !/^-[HLP]$/.test(arg));
  const first = args.findIndex((arg) => /^[-(!]/.test(arg));
  const starts = first === -1 ? args : args.slice(0, first);
  const words = args.slice(starts.length);
  const limit = (name: string): number => Number(words.includes(name) ? words[words.indexOf(name) + 1] : Number.NaN);
  const least = limit("-mindepth");
  const most = limit("-maxdepth");
  const acts = words.some((word) => /^-(print|delete|exec|ok)/.test(word));
  const printed: string[] = [];
  const print: Test = ({ path }) => printed.push(path) > 0;
  const test = compile(words, call, print);
  const seen = new Map<string, Entry>();
  const folders = starts.length > 0 ? starts : ["."];
  for (const start of folders) {
    for (const file of call.shell.fence.lockedUnder(pathIn(call.shell, start))) {
      const segments = [start.replace(/(?<=.)\/$/, ""), ...file.split("/").filter(Boolean)];
      for (let depth = 0; depth < segments.length && !(depth > most); depth++) {
        const path = segments.slice(0, depth + 1).join("/");
        const entry = seen.get(path) ?? { path, isFolder: depth < segments.length - 1 };
        if (!seen.has(path) && !(depth < least) && test(entry) && !acts) print(entry);
        seen.set(path, entry);
        if (entry.pruned) break;
      }
    }
  }
  offer(call.shell, () => forFind(call.shell, folders));
  return printed;
}
