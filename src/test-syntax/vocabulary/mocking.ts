// The words of mock libraries. Each pattern is for a callee's dotted name, as `vi.spyOn`, unless it says otherwise.

/** The objects that hold a runner's mocking functions. */
export const MOCK_HOST = /^(vi|vitest|jest)$/;
/** These three are for a method's name alone. */
export const MOCKS_MODULE = /^(mock|doMock|unstable_mockModule|module)$/;
/** Runners lift these above the imports, as they do those that mock a module. */
export const HOISTED = /^(hoisted|unmock|doUnmock|deepUnmock|(en|dis)ableAutomock)$/;
export const LOADS_ACTUAL = /^(import|require)Actual$/;
export const MAKES_MOCK = /^(vi|vitest|jest|(\w+\.)?mock)\.fn\b/;
/** With no argument, these replace nothing. */
export const MAKES_DOUBLE = /^sinon\.(spy|stub|fake)$/;
export const SPIES = /^((vi|vitest|jest)\.(spyOn|replaceProperty)|mock\.(method|getter|setter)|sinon\.(stub|spy))$/;
/** These name the product only to replace it. */
export const NAMES_TO_MOCK =
  /\.(spyOn|mocked|mock\.method|stub)$|^(mock\.method|stub)$|^(sinon|sandbox)\.(replace|mock)$/;
export const STUBS_GLOBAL = /^(vi|vitest)\.stubGlobal$/;
export const STUBS_ENVIRONMENT = /^(vi|vitest)\.stubEnv$/;
export const FAKES_CLOCK = /^((vi|vitest|jest|sinon)\.(useFakeTimers|setSystemTime)|mock\.timers\.enable)$/;
/** A mock's own methods, as `mockReturnValue`. */
export const SETS_MOCK_UP = /^mock[A-Z]/;

/** Those of them that say what it answers. */
export const SETS_ANSWER = /^mock(Implementation|(Return|Resolved|Rejected)Value)(Once)?$/;
/** Only changes the type of its argument. */
export const CASTS_TO_MOCK = /^(vi|vitest|jest)\.mocked$/;
/** What Babel puts in place of `jest` in a call that it has lifted. */
export const COMPILED_JEST = /^_getJestObj\d*$/;

/** Packages that load a module afresh, or with stand-ins for what it imports. */
export const MODULE_LOADER =
  /^(rewire|rewiremock(\/node)?|proxyquire|esmock|import-fresh|require-uncached|mock-require|sandboxed-module|(node:)?module)$/;

export const MOCK_LIBRARY =
  /^(npm:)?(sinon|testdouble|(@\w+\/)?ts-mockito|typemoq|strong-mock|moq\.ts|nock|undici|@fluffy-spoon\/substitute|jest-when)(@|$)/;
/** With these, a library checks what its mocks were told to expect. */
export const VERIFIES =
  /^(verify(All|AndRestore|AllWhenMocksCalled)?|done|received|didNotReceive|assertNoPendingInterceptors)$/;

/** Deno's library exports plain names. */
export const STD_TESTING = { module: /std\b.*\/testing\b/, spies: /^(spy|stub)$/, clock: "FakeTime" };
