// Names that tell files apart in the sidebar, which has room for about twenty letters.
import { groupBy } from "../../core/base/group-by.ts";
import { fileName } from "../kit/format.ts";

const KEPT_AT_END = 6;
const EXTENSIONS = /(?:\.[a-z]\w{0,6}){1,3}$/i;

const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** The file's name, after the folders in which it differs from its namesakes. */
function distinctName(path: string, namesakes: readonly string[]): string {
  const others = namesakes.map((each) => each.split("/"));
  const differing = path
    .split("/")
    .slice(0, -1)
    .filter((folder, at) => others.some((parts) => parts[at] !== folder));
  return [...differing, fileName(path)].join("/");
}

/**
 * The `ending` is cut first: an extension, or a file name that others share. Then the `start` is.
 * The `end` stays, since that is where the files of a series differ.
 */
function partsOf(name: string) {
  const stem = folderOf(name) || name.replace(EXTENSIONS, "");
  const letters = Array.from(stem);
  return {
    start: letters.slice(0, -KEPT_AT_END).join(""),
    end: letters.slice(-KEPT_AT_END).join(""),
    ending: name.slice(stem.length),
  };
}

/** Where there are namesakes, neighbours from one folder stand under its name. */
export function sourceNames<Source extends { path: string }>(sources: readonly Source[]) {
  const paths = sources.map(({ path }) => path);
  const folders = paths.map(folderOf);
  const namesakes = groupBy(paths, fileName);
  return sources.map((source, at) => {
    const { path } = source;
    const folder = folderOf(path);
    const name = distinctName(path, namesakes.get(fileName(path)) ?? []);
    const hasNeighbour = folders[at - 1] === folder || folders[at + 1] === folder;
    const isUnderHeading = namesakes.size < paths.length && folder !== "" && hasNeighbour;
    const heading = isUnderHeading && folders[at - 1] !== folder ? folder : undefined;
    const parts = partsOf(isUnderHeading ? fileName(path) : name);
    return { source, name, heading, isUnderHeading, parts };
  });
}
