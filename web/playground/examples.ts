const FILES = import.meta.glob<string>("./examples/*.cs", { query: "?raw", import: "default", eager: true });

export interface Example {
  readonly id: string;
  readonly source: string;
}

/** The examples, in the order of their files' names. The first line of each is its title. */
export const EXAMPLES: readonly Example[] = Object.entries(FILES).map(([path, source]) => ({
  id: path.replace(/^.*\/\d+-|\.cs$/g, ""),
  source,
}));
