/** One way in which the tests ask for less than they did. */
export interface Softening {
  file: string;
  test?: string;
  line?: number;
  /** "An assertion was loosened" */
  what: string;
  before: string;
  after: string;
}

export const NOTHING = "(nothing)";
