const BY_PRODUCT = /(^|\/)(node_modules|__pycache__|\.pytest_cache|\.venv|reports\/proofline)(\/|$)/;

/** What a run leaves behind, in a project that has not told git to ignore it. */
export function isByProduct(path: string): boolean {
  return BY_PRODUCT.test(path);
}
