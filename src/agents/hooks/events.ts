// What the hooks decide on, free of any agent's names for it. Each file in dialects/ translates to and from these.

/** Paths are absolute, but not normalised: only the disk can tell where `link/..` leads. */
export type Call = ShellCall | SearchCall | FileCall;

export interface ShellCall {
  kind: "shell";
  script: string;
  cwd: string;
  powershell?: boolean;
  /** Whether the agent would run a narrowed call in its place. */
  canNarrow: boolean;
}

/** A search of the files' contents. */
export interface SearchCall {
  kind: "search";
  /** A folder, or one file. */
  path: string;
  cwd: string;
  /** As ripgrep takes them: `!` excludes. */
  globs: string[];
  /** The tool's own argument for what to leave out, where it takes no `!` glob. */
  excludesBy?: string;
  types: string[];
  /** `names` and `counts` print no line of a file. */
  prints: "lines" | "names" | "counts";
  canNarrow: boolean;
}

/** `remove` is also the source of a move, and reaches all that is under a folder. */
export interface FileCall {
  kind: "read" | "write" | "remove";
  path: string;
}

/** A narrowed call differs in its `script` or its `globs`. Its `reason` is the refusal, should the agent not take it. */
export type Answer =
  | { kind: "allow" }
  | { kind: "block"; reason: string }
  | { kind: "narrow"; call: ShellCall | SearchCall; reason: string };

/** An agent or a subagent is about to end its turn. */
export interface StopEvent {
  /** Where to look for the project, nearest first. */
  folders: string[];
  /** The final message, where the agent gives it. */
  message?: string;
  /** A file that exists: the subagent's own, for a subagent. */
  transcript?: string;
  /** What the agent's program lists as pending. Undefined where it keeps no such list. */
  backgroundTasks?: unknown[];
  scheduled?: unknown[];
  /** The agent keeps no transcript whose tool calls we can read, so what it did this turn is not known. */
  turnUnknown?: boolean;
  sessionId?: string;
  isSubagent: boolean;
  /** A stop hook has refused this turn already. */
  isRepeat: boolean;
}
