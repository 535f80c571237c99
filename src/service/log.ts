export type Log = (level: "info" | "error", event: string, fields?: Record<string, unknown>) => void;

/**
 * One JSON object a line. Callers name their fields one by one, and never pass a header, a body or a raw path: a share
 * link's path is a secret.
 */
export function jsonLog(write: (text: string) => void): Log {
  return (level, event, fields) =>
    write(`${JSON.stringify({ time: new Date().toISOString(), level, event, ...fields })}\n`);
}
