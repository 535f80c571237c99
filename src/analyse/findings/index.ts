// The only list of findings. The config, SARIF, the terminal, the pages and `explain` all follow from it.
export { rule as collectionFailed } from "./collection-failed.ts";
export { rule as leakedMock } from "./leaked-mock.ts";
export { rule as lockBroken } from "./lock-broken.ts";
export { rule as newSkip } from "./new-skip.ts";
export { rule as newWaiver } from "./new-waiver.ts";
export { rule as noAssertion } from "./no-assertion.ts";
export { rule as noResult } from "./no-result.ts";
export { rule as offTarget } from "./off-target.ts";
export { rule as orphan } from "./orphan.ts";
export { rule as ownerMismatch } from "./owner-mismatch.ts";
export { rule as pseudoTested } from "./pseudo-tested.ts";
export { rule as replacementChar } from "./replacement-char.ts";
export { rule as swallowedAssertion } from "./swallowed-assertion.ts";
export { rule as tautology } from "./tautology.ts";
export { rule as testSoftened } from "./test-softened.ts";
export { rule as zeroOverZero } from "./zero-over-zero.ts";
