const project = `"projectId" text not null references projects (id) on delete cascade`;
const commit = `foreign key ("projectId", sha) references commits ("projectId", sha) on delete cascade`;

export const coverage: string[] = [
  `create table settings (name text primary key, value text not null)`,
  `create table projects (
    id text primary key, name text not null unique, visibility text not null, "defaultBranch" text not null,
    "retentionDays" bigint, "createdAt" bigint not null)`,
  `create table tokens (
    id text primary key, "projectId" text references projects (id) on delete cascade, name text not null,
    hash text not null unique, scopes text not null, "createdAt" bigint not null, "revokedAt" bigint)`,
  `create table sessions (hash text primary key, "tokenHash" text not null, "expiresAt" bigint not null)`,
  `create table commits (
    ${project}, sha text not null, head text, "pullRequest" bigint, revision text not null, summary text,
    "committedAt" bigint not null, "createdAt" bigint not null, "updatedAt" bigint not null,
    primary key ("projectId", sha))`,
  `create index commits_by_time on commits ("projectId", "committedAt")`,
  `create index commits_unsettled on commits ("updatedAt") where summary is null`,
  `create table "branchCommits" (
    "projectId" text not null, branch text not null, sha text not null,
    primary key ("projectId", branch, sha), ${commit})`,
  `create index branches_by_commit on "branchCommits" ("projectId", sha)`,
  `create table uploads (
    "projectId" text not null, sha text not null, id text not null, parts text not null, fault text,
    "factsBlob" text not null, "sourcesBlob" text, "sourcesDigest" text, size bigint not null,
    "uploadedBy" text not null, "createdAt" bigint not null,
    primary key ("projectId", sha, id), ${commit})`,
  `create index uploads_by_digest on uploads ("projectId", sha, "sourcesDigest")`,
  `create index uploads_by_facts on uploads ("factsBlob")`,
  `create index uploads_by_sources on uploads ("sourcesBlob")`,
  `create table shares (
    id text primary key, ${project}, sha text not null, hash text not null unique, "pageBlob" text,
    source bigint not null, "createdBy" text not null, "createdAt" bigint not null, "expiresAt" bigint,
    "revokedAt" bigint)`,
  `create index shares_by_project on shares ("projectId", "createdAt")`,
  `create table marks (
    ${project}, id text not null, mark text not null, "markedAt" bigint not null, primary key ("projectId", id))`,
  `create table garbage (blob text primary key, "createdAt" bigint not null)`,
];
