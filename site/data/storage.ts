// localStorage throws where a browser forbids it: in a sandboxed frame, in some mail readers, or when it is full.

const PREFIX = "proofline:";

export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Undefined for a value that is not JSON, too. */
export function recallJson(key: string): unknown {
  try {
    return JSON.parse(recall(key) ?? "");
  } catch {
    return undefined;
  }
}

export function recallKeys(start: string): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX + start) ? key.slice(PREFIX.length) : []));
  } catch {
    return [];
  }
}

/** False where the browser would not keep it. */
export function remember(key: string, value: string): boolean {
  try {
    localStorage.setItem(PREFIX + key, value);
    return true;
  } catch {
    return false;
  }
}

export function forget(key: string): void {
  try {
    localStorage.removeItem(PREFIX + key);
  } catch {
    // Then it was never kept.
  }
}
