import { InputError, type Problem, problemOf } from "../../base/input-error.ts";
import { LIMITS } from "../../base/limits.ts";
import { entriesOf, LazyBytes } from "../../io/archive/entries.ts";
import { isTar, readTar } from "../../io/archive/tar.ts";
import { isZip, readZipDirectory } from "../../io/archive/zip-directory.ts";
import { PARTIAL_ARCHIVE, unpackMember } from "../../io/archive/zip-member.ts";
import type { SourceFile } from "../../io/byte-source.ts";
import { memoryBytes } from "../../io/byte-source.ts";
import { isWorkbook } from "../../io/table-files.ts";

/** An archive can hold itself, and would take very long to reach the limit on size. */
const DEEPEST = 8;
const UNPACK_IT = "Unpack the archive with another program, and use its files.";
const TOO_NESTED: Problem = {
  problem: `This archive lies within others, past the limit of ${DEEPEST} levels.`,
  remedy: UNPACK_IT,
};
const EMPTY: Problem = {
  problem: "The archive holds no files.",
  remedy: "Check that the program that writes it finished, or remove it.",
};
const TOO_LARGE: Problem = {
  problem: `With this file the archive unpacks to more than the limit of ${LIMITS.sourceBytes / 2 ** 30} GiB.`,
  remedy: UNPACK_IT,
};

/** Puts the files that each ZIP or tar holds in its place, as `runs.zip/a.json`. Never throws. */
export async function unpackArchives<File extends SourceFile>(
  given: readonly File[],
): Promise<{ files: (File | SourceFile)[]; problems: Problem[] }> {
  const files: (File | SourceFile)[] = [];
  const problems: Problem[] = [];
  const lazy = new LazyBytes();
  /** What the outermost archive may still unpack to. */
  let room = 0;

  function spend(size: number): void {
    if (size > room) throw new InputError(TOO_LARGE);
    room -= size;
  }

  async function add(file: SourceFile, depth: number): Promise<void> {
    const { path, bytes: zip } = file;
    const entries = await entriesOf(zip);
    if (entries && depth > 0) spend(entries.size);
    const isFolder = (await isZip(zip)) ? !entries && !(await isWorkbook(zip)) : await isTar(zip);
    if (!isFolder) return void files.push(file);
    if (depth === DEEPEST) throw new InputError(TOO_NESTED);
    if (!(await isZip(zip))) return addTar(file, depth);
    const { members, partial } = await readZipDirectory(zip);
    if (partial) problems.push({ file: path, ...PARTIAL_ARCHIVE });
    else if (members.length === 0) throw new InputError(EMPTY);
    for (const { member, name } of visibleFiles(members)) {
      await attempt(`${path}/${name}`, async (inner) => {
        spend(Math.max(member.size, Math.min(member.packedSize, zip.size)));
        const bytes = lazy.source(member.size, () => unpackMember(zip, member));
        // Checked now, so that nothing later meets a file that cannot be read.
        await bytes.read(0, 0);
        await add({ path: inner, bytes }, depth + 1);
      });
    }
  }

  async function addTar({ path, bytes }: SourceFile, depth: number): Promise<void> {
    const { members: held, problem } = await readTar(bytes, async (content, size) => {
      spend(size);
      return memoryBytes(new Uint8Array(await content.arrayBuffer()));
    });
    const members = Array.from(held, ([name, content]) => ({ name, bytes: content }));
    if (problem) problems.push({ ...problem, file: path });
    else if (members.length === 0) throw new InputError(EMPTY);
    for (const { member, name } of visibleFiles(members)) {
      await attempt(`${path}/${name}`, (inner) =>
        add({ path: inner, bytes: member.bytes }, depth + 1),
      );
    }
  }

  async function attempt(path: string, work: (path: string) => Promise<void>): Promise<void> {
    try {
      await work(path);
    } catch (error) {
      problems.push({ ...problemOf(error), file: path });
    }
  }

  for (const file of given) {
    room = LIMITS.sourceBytes;
    await attempt(file.path, () => add(file, 0));
  }
  return { files, problems };
}

/** Sorted as a folder is walked. Hidden folders count only when they hold all, as `.claude` may. */
function visibleFiles<Member extends { name: string }>(
  members: Member[],
): { member: Member; name: string }[] {
  const files = members
    .filter(({ name }) => !/[\\/]$/.test(name))
    .map((member) => {
      const parts = member.name.split(/[\\/]/).filter((part) => !/^\.{0,2}$/.test(part));
      return { member, parts, order: parts.join("\0") };
    })
    .filter(({ parts }) => !parts.includes("__MACOSX") && parts.at(-1)?.startsWith(".") === false)
    .sort((a, b) => (a.order < b.order ? -1 : Number(a.order > b.order)));
  const [first = [], last = []] = [files[0]?.parts, files.at(-1)?.parts];
  let shared = 0;
  while (shared < first.length && first[shared] === last[shared]) shared++;
  return files
    .filter(({ parts }) => !parts.slice(shared).some((part) => /^(\.|node_modules$)/.test(part)))
    .map(({ member, parts }) => ({ member, name: parts.join("/") }));
}
