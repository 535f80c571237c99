// localStorage throws where a browser forbids it: in a sandboxed frame, in some mail readers, or when it is full.

export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(`proofline:${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** False where the browser would not keep it. */
export function remember(key: string, value: string): boolean {
  try {
    localStorage.setItem(`proofline:${key}`, value);
    return true;
  } catch {
    return false;
  }
}
