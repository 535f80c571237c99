import type { Kysely } from "kysely";
import type { ReviewTables } from "./review-tables.ts";

// Columns are text or whole numbers, so that SQLite, PostgreSQL and a backup hold the same values. Times are
// milliseconds since 1970, flags are 0 or 1, and no key is made by the database.

export interface Project {
  id: string;
  name: string;
  /** What opens without a token: nothing, the badges, or all that `read` opens. */
  visibility: "private" | "badges" | "public";
  defaultBranch: string;
  /** Null follows the service's setting; 0 keeps commits for ever. */
  retentionDays: number | null;
  /** The suites that a commit is incomplete without, as JSON. */
  expectedSuites: string;
  createdAt: number;
}

export interface TokenRow {
  id: string;
  /** Null for a worker that serves every project, and for a reader of metrics. */
  projectId: string | null;
  name: string;
  hash: string;
  /** Joined by commas. */
  scopes: string;
  createdAt: number;
  revokedAt: number | null;
}

export interface SessionRow {
  hash: string;
  /** A session can do what its token can do now, so revoking the token ends it. Empty for a person's. */
  tokenHash: string;
  /** JSON: what the identity provider said of the person who signed in. */
  person: string | null;
  expiresAt: number;
}

export interface MemberRow {
  projectId: string;
  /** An email address, `@domain`, `group:NAME` or `id:SUBJECT`. */
  member: string;
  role: "viewer" | "reviewer" | "maintainer" | "admin";
  createdAt: number;
}

/** A repository whose CI jobs may upload with their forge's ID token. */
export interface TrustedRepositoryRow {
  id: string;
  projectId: string;
  issuer: string;
  /** Its path on the forge, in lower case. */
  repository: string;
  /** The forge's own id, from the first job. A path can pass to another owner, and an id cannot. */
  repositoryId: string | null;
  createdAt: number;
}

export interface CommitRow {
  projectId: string;
  /** The commit that was tested. */
  sha: string;
  /** Where `sha` is a pull request's merge commit, the head that was merged. */
  head: string | null;
  pullRequest: number | null;
  /** The first line of its message. */
  subject: string | null;
  /** New whenever its uploads change. Everything computed from them is keyed by it. */
  revision: string;
  /** The verdict and totals as JSON. Null from a change until they are computed again. */
  summary: string | null;
  committedAt: number;
  createdAt: number;
  updatedAt: number;
}

/** With its commit's times, which never change, so that an index holds each branch in order. */
export interface BranchCommitRow extends Pick<CommitRow, "committedAt" | "createdAt"> {
  projectId: string;
  branch: string;
  sha: string;
}

export interface UploadRow {
  projectId: string;
  sha: string;
  /** A digest of its evidence, suite, shard and attempt. */
  id: string;
  /** The suite, shard, run and attempt of each part, as JSON. */
  parts: string;
  /** Why it could not be read. */
  fault: string | null;
  /** Its recipe. Where the key is only an id, its facts as one evidence file, until that is converted. */
  factsBlob: string;
  /** The source text that goes with such a file. */
  sourcesBlob: string | null;
  sourcesDigest: string | null;
  /** Of its evidence, unpacked. */
  size: number;
  uploadedBy: string;
  createdAt: number;
}

/** A piece of evidence, kept once for a project however many uploads hold it. It has a pack or children. */
export interface ChunkRow {
  projectId: string;
  /** Of its text, or of `children`. */
  hash: string;
  /** The blob that holds its text. */
  pack: string | null;
  /** The hashes of the chunks that it stands for, joined by commas. */
  children: string | null;
}

/** Keeps the chunks under `root` for as long as the blob that says how to put them together is in use. */
export interface RecipeRow {
  blob: string;
  projectId: string;
  root: string;
}

export interface ShareRow {
  id: string;
  projectId: string;
  sha: string;
  hash: string;
  /** Null once it is revoked or has expired. */
  pageBlob: string | null;
  source: number;
  createdBy: string;
  createdAt: number;
  expiresAt: number | null;
  revokedAt: number | null;
}

export interface MarkRow {
  projectId: string;
  /** A digest of what was marked. */
  id: string;
  /** JSON, with who and when. */
  mark: string;
  markedAt: number;
}

export interface Tables extends ReviewTables {
  settings: { name: string; value: string };
  projects: Project;
  tokens: TokenRow;
  sessions: SessionRow;
  members: MemberRow;
  trustedRepositories: TrustedRepositoryRow;
  commits: CommitRow;
  branchCommits: BranchCommitRow;
  uploads: UploadRow;
  chunks: ChunkRow;
  recipes: RecipeRow;
  /** Projects that may have chunks which no recipe needs. The id is new with each deletion. */
  sweeps: { projectId: string; id: string };
  shares: ShareRow;
  marks: MarkRow;
  /** Blobs whose rows are gone. */
  garbage: { blob: string; createdAt: number };
}

/** Every table, each after those it refers to, with its columns that name a blob. Backups and clean-up follow this. */
export const TABLES: { [Name in keyof Tables]: (keyof Tables[Name] & string)[] } = {
  settings: [],
  projects: [],
  tokens: [],
  sessions: [],
  members: [],
  trustedRepositories: [],
  commits: [],
  branchCommits: [],
  uploads: ["factsBlob", "sourcesBlob"],
  chunks: ["pack"],
  recipes: ["blob"],
  sweeps: [],
  shares: ["pageBlob"],
  marks: [],
  garbage: [],
  repositories: [],
  locks: [],
  workers: [],
  jobs: ["resultBlob"],
  jobLogs: [],
  candidates: [],
  candidateEvents: [],
  landings: [],
  watchedCommits: [],
};

/** A connection or a transaction. On SQLite a transaction holds the only connection: inside one, use it alone. */
export type Database = Kysely<Tables>;

/** For code that walks all tables, whatever their columns. */
export type AnyDatabase = Kysely<Record<string, Record<string, string | number | null>>>;
