import type { Service } from "../service.ts";
import { findToken, type Scope, scopesOf } from "../store/tokens.ts";

export interface Caller {
  /** The token's name, which is the "who" of marks, shares and uploads. */
  name: string;
  tokenHash: string;
  /** The service's admin token, which may do everything in every project. */
  admin: boolean;
  /** Null for the admin token, and for a token of the whole service. */
  projectId: string | null;
  scopes: Scope[];
}

export async function findCaller({ db, adminHash }: Service, tokenHash: string): Promise<Caller | undefined> {
  // Hashes are compared, so the time that this takes says nothing of the token.
  if (tokenHash === adminHash) return { name: "admin", tokenHash, admin: true, projectId: null, scopes: [] };
  const token = await findToken(db, tokenHash);
  return token && { name: token.name, tokenHash, admin: false, projectId: token.projectId, scopes: scopesOf(token) };
}

/** A project's `admin` has every scope of that project, and `review` includes `read`. */
export function hasScope({ admin, scopes }: Caller, scope: Scope): boolean {
  if (admin || scopes.includes(scope)) return true;
  return (scope !== "metrics" && scopes.includes("admin")) || (scope === "read" && scopes.includes("review"));
}

export function nameOf(caller: Caller | undefined): string {
  return caller?.name ?? "anonymous";
}
