// The parts of Vitest 3, 4 and 5 that the adapter uses. They are spelled out because the project brings its own
// Vitest, and no one version's types are true of all three.

export interface Task {
  id: string;
  name: string;
  type: string;
  mode: string;
  suite?: Task;
  file: FileTask;
  tasks?: Task[];
  fails?: boolean;
  timeout?: number;
  meta?: { owner?: unknown };
  context?: { signal?: AbortSignal; _local?: boolean; expect?: Expect };
  result?: { state: string; duration?: number; retryCount?: number; errors?: unknown[] };
}

export interface FileTask extends Task {
  filepath: string;
  projectName?: string;
}

export interface Expect {
  getState(): { assertionCalls: number };
}

export interface PluginContainer {
  transform(code: string, id: string, options?: { inMap?: unknown }): Promise<unknown>;
  resolveId(specifier: string, importer: string): Promise<{ id: string; external?: boolean | string } | null>;
}

interface Environment {
  pluginContainer: PluginContainer;
  moduleGraph: { invalidateAll(): void };
}

export interface Project {
  name: string;
  config: {
    root: string;
    dir?: string;
    exclude: string[];
    runner?: string;
    browser?: { enabled?: boolean };
    fsModuleCache?: boolean;
    experimental?: { fsModuleCache?: boolean; viteModuleRunner?: boolean };
  };
  /** Vite 5 has no environments, and is one itself. */
  vite: Environment & { environments?: Record<string, Environment>; config: { server: { fs: { allow: string[] } } } };
  createSpecification(file: string): Specification;
}

export interface Specification {
  project: Project;
  moduleId: string;
}

export interface Vitest {
  projects: Project[];
  config: { project?: string[]; dangerouslyIgnoreUnhandledErrors?: boolean };
  specifications: {
    globTestSpecifications(filters?: string[]): Promise<Specification[]>;
    getRelevantTestSpecifications(filters?: string[]): Promise<Specification[]>;
  };
}
