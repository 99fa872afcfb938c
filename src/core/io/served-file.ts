/** An entry of the index that `inquest open` serves to the page. */
export interface ServedFile {
  path: string;
  size: number;
  url: string;
  /** It is state, from before the runs or after them. */
  side?: "before" | "after";
  /** Only while files are followed. */
  modifiedMs?: number;
  /** It is state, and a followed trace has changed since it was last written. */
  isOlder?: boolean;
}
