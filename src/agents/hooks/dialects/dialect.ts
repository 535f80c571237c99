import type { Call, StopEvent } from "../events.ts";

export type HookName = "pre-tool" | "stop";
export type Fields = Record<string, unknown>;

/** A tool call as an agent writes it. */
export interface ToolUse {
  tool: string;
  input: Fields;
  cwd: string;
}

/** Tells what one of an agent's tools would do. Throws where the input lacks what the tool needs. */
export type Tool = (use: ToolUse) => Call[];

/** How an agent's program talks to a hook. What it gives back here is printed as JSON. */
export interface Dialect {
  recognises(input: Fields): boolean;
  tools: Record<string, Tool>;
  /** The call, where the input does not hold it as `tool_name` and `tool_input`. */
  toolOf?(input: Fields): { tool: unknown; input: unknown } | undefined;
  /** For an agent that takes silence as a failure. */
  allow?: object;
  /** Goes with exit 2, for an agent that does not show its model standard error. */
  block?(reason: string): object;
  /** The calls that it lets a hook rewrite, and the answer that does so. */
  narrows: readonly Call["kind"][];
  narrow(input: Fields): object;
  /** What its stop event says under names of its own. */
  stopOf(input: Fields, transcript: string | undefined): Partial<StopEvent>;
  /** For an agent that exit 2 does not keep from stopping. */
  refuseStop?(reason: string): object;
}

/** Where and how a project's hooks are set up for an agent. */
export interface Settings {
  title: string;
  file: string;
  /** Whether the agent reads its JSON files with comments in them. */
  comments: boolean;
  /** What the file must say beside its hooks. */
  required?: Fields;
  events: Record<string, HookName>;
  /** The matcher of every tool, where handlers stand in groups. */
  matcher?: string;
  /** `launcher` is a path from the project's root, and `prefix` leads to that root from the top of its repository. */
  handler(name: HookName, launcher: string, prefix: string | undefined): Fields;
  /** The switch that turns our hooks off, if one is set. */
  switchedOff?(files: ProjectFiles): string | undefined;
  /** The JSON file that lists its MCP servers, and our entry. */
  mcp?(launcher: string): { file: string; server: Fields };
  /** What a person must still do. */
  next?: string;
}

export interface ProjectFiles {
  text(path: string): string | undefined;
  /** A value in a JSON file, by its keys. */
  value(path: string, ...keys: string[]): unknown;
}

/** The `switchedOff` of the agents that heed `disableAllHooks` in any of these files. */
export function disabledIn(...files: string[]): Settings["switchedOff"] {
  return ({ value }) => {
    const file = files.find((each) => value(each, "disableAllHooks") === true);
    return file && `disableAllHooks in ${file}`;
  };
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The first of these fields that is given and not empty. */
export function textIn(input: Fields, ...fields: string[]): string | undefined {
  for (const field of fields) {
    const value = input[field] ?? "";
    if (typeof value !== "string") throw new Error(`"${field}" is not a string`);
    if (value !== "") return value;
  }
  return undefined;
}
