export type Log = (level: "info" | "error", event: string, fields?: Record<string, unknown>) => void;

/**
 * One JSON object a line. Callers name their fields one by one, and never pass a header, a body or a raw path: a share
 * link's path is a secret. Lines of one turn of the event loop are written together, as a write costs a system call.
 */
export function jsonLog(write: (text: string) => void): Log {
  let pending = "";
  const flush = (): void => {
    if (pending) write(pending);
    pending = "";
  };
  return (level, event, fields) => {
    if (!pending) setImmediate(flush);
    pending += `${JSON.stringify({ time: new Date().toISOString(), level, event, ...fields })}\n`;
    if (level === "error") flush();
  };
}
