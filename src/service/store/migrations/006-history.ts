const order = `"committedAt" desc, "createdAt" desc, sha`;

export const history: string[] = [
  `alter table "branchCommits" add column "committedAt" bigint not null default 0`,
  `alter table "branchCommits" add column "createdAt" bigint not null default 0`,
  `update "branchCommits" set ("committedAt", "createdAt") = (
    select c."committedAt", c."createdAt" from commits c
    where c."projectId" = "branchCommits"."projectId" and c.sha = "branchCommits".sha)`,
  `create index branches_in_order on "branchCommits" ("projectId", branch, ${order})`,
  `create index commits_by_head on commits ("projectId", head, ${order}) where head is not null`,
  `create index commits_by_pull_request on commits ("projectId", "pullRequest", ${order}) where "pullRequest" is not null`,
];
