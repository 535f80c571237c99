import { z } from "zod";
import type { Exchange } from "../http/context.ts";
import { projectField } from "../http/fields.ts";
import { valid } from "../http/input.ts";
import { Problem } from "../http/problem.ts";
import { findProject, saveProject } from "../store/projects.ts";
import type { Project } from "../store/tables.ts";
import type { Scope } from "../store/tokens.ts";
import { type Caller, hasScope } from "./caller.ts";

/** `badge` is `read`, but a project can open it to all by itself. */
export type Need = Scope | "badge";

export function unauthorized(detail = "This needs a token. Send `Authorization: Bearer TOKEN`, or sign in."): Problem {
  return new Problem(401, detail, { headers: { "www-authenticate": "Bearer" } });
}

function lacking(scope: string): Problem {
  return new Problem(403, `This token lacks the ${scope} scope. Ask an admin for one that has it.`);
}

function belongs(caller: Caller, project: Project): boolean {
  return caller.admin || caller.projectId === project.id;
}

export function may(caller: Caller | undefined, project: Project, need: Need): boolean {
  if (need === "badge") return project.visibility !== "private" || may(caller, project, "read");
  if (need === "read" && project.visibility === "public") return true;
  if (!caller || !hasScope(caller, need)) return false;
  return belongs(caller, project) || (need === "worker" && caller.projectId === null);
}

/** The project that the path's `:project` names. Another's private project and a missing one get the same answer. */
export async function authorize(c: Exchange, need: Need, creates = false): Promise<Project> {
  const { db } = c.get("service");
  const caller = c.get("caller");
  const name = c.req.param("project") ?? "";
  const project = projectField.safeParse(name).success ? await findProject(db, name) : undefined;
  if (project && may(caller, project, need)) return project;
  if (!caller) throw unauthorized();
  if (project && belongs(caller, project)) throw lacking(need === "badge" ? "read" : need);
  if (caller.admin && creates)
    return saveProject(db, valid(z.object({ project: projectField }), { project: name }, "path").project);
  throw new Problem(404, "There is no such project, or this token does not open it. Check the name and the token.");
}

/** For a route about no one project. A caller with a `projectId` must then be held to that project. */
export function authorizeService(c: Exchange, need: "admin token" | Scope): Caller {
  const caller = c.get("caller");
  if (!caller) throw unauthorized();
  if (caller.admin || (need !== "admin token" && hasScope(caller, need))) return caller;
  throw need === "admin token" ? new Problem(403, "Only the service's admin token may do this.") : lacking(need);
}
