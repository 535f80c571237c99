// What a worker and its module hooks, which run in another thread, agree on.

/** Holds the number of a load in a module's URL. */
export const LOAD_PARAMETER = "proofline-load";
/** The global that stands in for `node:test`. */
export const NODE_TEST_GLOBAL = "__proofline_node_test";
