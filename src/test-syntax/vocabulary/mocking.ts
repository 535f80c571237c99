// The words of mock libraries. Each pattern is for a callee's dotted name, as `vi.spyOn`, unless it says otherwise.

/** The objects that hold a runner's mocking functions. */
export const MOCK_HOST = /^(vi|vitest|jest)$/;
export const MOCKS_MODULE = /^((vi|vitest|jest)\.(mock|doMock|unstable_mockModule)|(\w+\.)?mock\.module)$/;
/** Runners lift these above the imports, as they do those that mock a module. */
export const HOISTED = /^(vi|vitest|jest)\.(hoisted|unmock|doUnmock)$/;
export const LOADS_ACTUAL = /^((vi|vitest)\.importActual|jest\.requireActual)$/;
export const MAKES_MOCK = /^(vi|vitest|jest|mock)\.fn\b/;
export const SPIES = /^((vi|vitest|jest)\.(spyOn|replaceProperty)|mock\.(method|getter|setter)|sinon\.(stub|spy))$/;
/** These name the product only to replace it. */
export const NAMES_TO_MOCK = /\.(spyOn|mocked|mock\.method)$|^(mock\.method|stub)$/;
export const STUBS_GLOBAL = /^(vi|vitest)\.stubGlobal$/;
export const STUBS_ENVIRONMENT = /^(vi|vitest)\.stubEnv$/;
export const FAKES_CLOCK = /^((vi|vitest|jest|sinon)\.(useFakeTimers|setSystemTime)|mock\.timers\.enable)$/;
/** A mock's own methods, as `mockReturnValue`. */
export const SETS_MOCK_UP = /^mock[A-Z]/;

/** Deno's library exports plain names. */
export const STD_TESTING = { module: /std\b.*\/testing\b/, spies: /^(spy|stub)$/, clock: "FakeTime" };
