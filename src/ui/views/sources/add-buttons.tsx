import { ClipboardPaste, FilePlus2, FolderOpen, type LucideIcon } from "lucide-react";
import { type ChangeEvent, useRef, useState } from "react";
import type { DroppedFile } from "../../../workers/tasks/files.ts";
import { Button, IconButton } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { importFiles, importText } from "../../state/importing.ts";

/** What a folder holds besides anybody's traces. */
function isClutter(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}

function inPathOrder(files: DroppedFile[]): DroppedFile[] {
  const collator = new Intl.Collator("en", { numeric: true });
  return files.sort((a, b) => collator.compare(a.path, b.path));
}

function chosenFiles(files: Iterable<File>): DroppedFile[] {
  const found = Array.from(files, (file) => ({ path: file.webkitRelativePath || file.name, file }));
  return inPathOrder(found.filter(({ path }) => !path.split("/").slice(1).some(isClutter)));
}

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  // The browser hands a folder over a hundred entries at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) =>
      reader.readEntries(...settle),
    );
    if (batch.length === 0) return children.filter(({ name }) => !isClutter(name));
    children.push(...batch);
  }
}

async function filesUnder(entry: FileSystemEntry): Promise<DroppedFile[]> {
  if (entry.isDirectory) {
    const children = await childrenOf(entry as FileSystemDirectoryEntry);
    return (await Promise.all(children.map(filesUnder))).flat();
  }
  const file = await new Promise<File>((...settle) =>
    (entry as FileSystemFileEntry).file(...settle),
  );
  return [{ path: entry.fullPath.slice(1), file }];
}

/** Call it during the event: afterwards the browser empties the transfer. */
export async function transferredFiles({ items }: DataTransfer): Promise<DroppedFile[]> {
  const found = Array.from(items, (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesUnder(entry);
    const file = item.getAsFile();
    return file ? [{ path: file.name, file }] : [];
  });
  return inPathOrder((await Promise.all(found)).flat());
}

function PasteDialog({ onClose }: { onClose(): void }) {
  const [text, setText] = useState("");
  return (
    <Dialog
      title="Paste a trace"
      submitLabel="Add"
      canSubmit={text.trim() !== ""}
      onSubmit={() => void importText(text)}
      onClose={onClose}
    >
      <textarea
        className="field paste-field"
        aria-label="Trace text"
        placeholder='{"messages": [{"role": "user", "content": "…"}]}'
        rows={12}
        spellCheck={false}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
    </Dialog>
  );
}

export function importChosen({ target }: ChangeEvent<HTMLInputElement>): void {
  const files = chosenFiles(target.files ?? []);
  // Cleared, or choosing the same file again would raise no event.
  target.value = "";
  void importFiles(() => files);
}

/** Browse for files, browse for a folder, or paste. */
export function AddButtons({ compact = false }) {
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  const [pasting, setPasting] = useState(false);
  const button = (icon: LucideIcon, label: string, onClick: () => void, look?: "primary") =>
    compact ? (
      <IconButton icon={icon} label={label} onClick={onClick} />
    ) : (
      <Button icon={icon} look={look} onClick={onClick}>
        {label}
      </Button>
    );
  return (
    <>
      {button(FilePlus2, "Choose files", () => files.current?.click(), "primary")}
      {button(FolderOpen, "Choose a folder", () => folder.current?.click())}
      {button(ClipboardPaste, "Paste", () => setPasting(true))}
      <input ref={files} type="file" multiple hidden onChange={importChosen} />
      <input ref={folder} type="file" hidden onChange={importChosen} {...{ webkitdirectory: "" }} />
      {pasting && <PasteDialog onClose={() => setPasting(false)} />}
    </>
  );
}
