import { expect, test } from "vitest";
import { readArchive, writeArchive } from "./archive.ts";
import { CONTENTS } from "./archive-shape.ts";
import { joinTar, splitTar } from "./tar.ts";

const EVERY_BYTE = Uint8Array.from({ length: 1000 }, (_, index) => index % 256);
const { name: _, ...STORES } = CONTENTS.shape;
const NOTHING = Object.fromEntries(Object.keys(STORES).map((store) => [store, []]));

function source(id, bytes) {
  return {
    id,
    path: `é/../${id}.json`,
    file: new Blob([bytes]),
    dropId: "d",
    position: 0,
    addedAt: 1,
  };
}

const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());
const write = (contents) =>
  writeArchive({ name: "Refunds", contents: { ...NOTHING, ...contents } });

test("sources come back byte for byte, and records with their exact values", async () => {
  const entry = { identity: { big: 2n ** 70n, marked: "\u00015", limit: Infinity } };
  const records = {
    tags: [{ run: "a:1", name: "__proto__" }],
    labReplies: [{ model: "m", key: "k", entry }],
    drafts: [{ id: "contract-unapplied", text: "{ half" }],
  };
  const sources = [source("a", EVERY_BYTE), source("empty", ""), source("b", "x".repeat(512))];
  const { name, contents } = await readArchive(await write({ ...records, sources }));
  expect(name).toBe("Refunds");
  expect(contents).toMatchObject(records);
  for (const [position, { file, ...record }] of sources.entries()) {
    expect(contents.sources[position]).toMatchObject(record);
    expect(await bytesOf(contents.sources[position].file)).toEqual(await bytesOf(file));
  }
});

test("a calibration's files come back", async () => {
  const plan = { study: "probe", mechanisms: [], replicates: 1, confidence: 0.9 };
  const result = { rows: [], files: [{ path: "raw/a.gz", file: new Blob(["draws"]) }] };
  const calibrations = [{ id: "c", startedAt: 1, plan, protocol: new Blob(["plan"]), result }];
  const [restored] = (await readArchive(await write({ calibrations }))).contents.calibrations;
  expect(await restored.protocol.text()).toBe("plan");
  expect(await restored.result.files[0].file.text()).toBe("draws");
});

test("one changed byte, or a missing end, is refused by the name of the part", async () => {
  const file = await write({ sources: [source("a", EVERY_BYTE)] });
  const bytes = await bytesOf(file);
  bytes[bytes.length - 1500] ^= 1;
  await expect(readArchive(new Blob([bytes]))).rejects.toThrow(/files\/1-a.json: .* checksum/);
  await expect(readArchive(file.slice(0, -1500))).rejects.toThrow(/files\/1-a.json: .* cut off/);
});

test("a newer file is refused, whatever else has changed in it", async () => {
  const [name] = (await splitTar(await write({}))).keys();
  const newer = joinTar([{ name, file: new Blob(['{"version": 99}']) }], new Date());
  await expect(readArchive(newer)).rejects.toThrow("newer Inquest, as version 99");
});

test("records that would break the workbench are refused, and run lists are not taken", async () => {
  const read = async (contents) => readArchive(await write(contents));
  await expect(read({ toolRoles: [{ tool: "a", role: "x" }] })).rejects.toThrow(
    "/toolRoles/0/role",
  );
  await expect(read({ drafts: [{ id: "contract", text: "{}" }] })).rejects.toThrow("contract");
  expect((await read({ listings: [{ sourceId: "a" }] })).contents.listings).toBeUndefined();
});
