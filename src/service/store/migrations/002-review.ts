const project = `"projectId" text not null references projects (id) on delete cascade`;
const candidate = `"candidateId" text not null references candidates (id) on delete cascade`;

export const review: string[] = [
  `create table repositories (
    ${project} primary key, settings text not null, "polledAt" bigint not null, "pollFault" text)`,
  `create table locks (name text primary key, holder text not null, "expiresAt" bigint not null)`,
  `create table workers (
    id text primary key, "projectId" text references projects (id) on delete cascade, name text not null,
    slots bigint not null, "seenAt" bigint not null)`,
  `create table jobs (
    id text primary key, ${project}, kind text not null, branch text not null, sha text not null, task text not null,
    state text not null, tries bigint not null, worker text, lease text, "leaseEndsAt" bigint, beat bigint not null,
    "logEntries" bigint not null, "logSize" bigint not null, "resultBlob" text, fault text, "publicAt" bigint,
    "offeredAt" bigint not null, "createdAt" bigint not null, "endedAt" bigint)`,
  `create index jobs_by_state on jobs (state, "createdAt")`,
  `create index jobs_by_commit on jobs ("projectId", sha)`,
  `create index jobs_by_time on jobs ("projectId", "createdAt")`,
  `create table "jobLogs" (
    "jobId" text not null references jobs (id) on delete cascade, entry bigint not null, text text not null,
    primary key ("jobId", entry))`,
  `create table candidates (
    id text primary key, ${project}, state text not null, version bigint not null, branch text not null,
    sha text not null, path text not null, target text not null, name text not null, content text not null,
    base text, digest text not null, "submittedPath" text not null, "submittedContent" text not null,
    "submittedBy" text not null, "jobId" text, facts text, decision text, cause text,
    "createdAt" bigint not null, "updatedAt" bigint not null)`,
  `create index candidates_by_project on candidates ("projectId", state, "createdAt")`,
  `create index candidates_by_state on candidates (state, "updatedAt")`,
  `create index candidates_by_digest on candidates ("projectId", digest)`,
  `create table "candidateEvents" (
    ${candidate}, version bigint not null, event text not null, "fromState" text, "toState" text not null,
    actor text not null, detail text not null, "createdAt" bigint not null, primary key ("candidateId", version))`,
  `create table landings (
    ${candidate}, branch text not null, state text not null, sha text, cause text,
    primary key ("candidateId", branch))`,
  `create table "watchedCommits" (
    ${project}, branch text not null, position bigint not null, sha text not null, "committedAt" bigint not null,
    published bigint not null, primary key ("projectId", branch, position))`,
  `create index watched_unpublished on "watchedCommits" (position) where published = 0`,
];
