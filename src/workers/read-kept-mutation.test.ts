import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { blobBytes } from "../core/io/byte-source.ts";
import { crc32 } from "../core/io/gzip.ts";
import { renderer } from "../report/render-report.tsx";
import { CONTENTS_NAME, MANIFEST_NAME } from "../storage/archive-names.ts";
import { joinTar, splitTar } from "../storage/tar.ts";
import { fixturePath } from "../testing/corpus.ts";
import { exerciseSource, orRefusal } from "../testing/mutation/exercise.ts";
import { MUTATIONS, seedsOf, tryDamaged } from "../testing/mutation/trial.ts";
import { readKept } from "./read-kept.ts";

// Damage to a file's bytes mostly ends at a checksum, so each part is also damaged and packed anew.

function dataOfReport(name, file) {
  const page = file.toString();
  const [, packed] = /id="inquest-data">([^<]*)/.exec(page);
  return {
    name: `the data of ${name}`,
    bytes: gunzipSync(Buffer.from(packed, "base64")),
    pack: (data) => page.replace(packed, gzipSync(data).toString("base64")),
  };
}

async function partsOfArchive(name, file) {
  const members = await splitTar(new Blob([file]));
  const manifest = await members.get(MANIFEST_NAME).text();
  const tarWith = (parts) => {
    const all = [...members].map(([name, file]) => ({
      name,
      file: new Blob([parts[name] ?? file]),
    }));
    return joinTar(all, new Date(0));
  };
  const withRecords = (records) => {
    const listed = JSON.parse(manifest);
    listed.members.find(({ name }) => name === CONTENTS_NAME).crc32 = crc32(records);
    return tarWith({ [MANIFEST_NAME]: JSON.stringify(listed), [CONTENTS_NAME]: records });
  };
  return [
    {
      name: `the manifest of ${name}`,
      bytes: Buffer.from(manifest),
      pack: (bytes) => tarWith({ [MANIFEST_NAME]: bytes }),
    },
    {
      name: `the records of ${name}`,
      bytes: Buffer.from(await members.get(CONTENTS_NAME).arrayBuffer()),
      pack: withRecords,
    },
  ];
}

const specimens = [];
for (const name of readdirSync(fixturePath("stored")).filter((it) => /html$|inquest$/.test(it))) {
  const bytes = readFileSync(fixturePath(`stored/${name}`));
  specimens.push({ name, bytes, pack: (whole) => whole });
  if (name.endsWith(".html")) specimens.push(dataOfReport(name, bytes));
  else specimens.push(...(await partsOfArchive(name, bytes)));
}

const read = (content) => readKept({ path: "kept", file: new Blob([content]) }, renderer);

test.each(specimens)(
  "$name, damaged, is restored or clearly refused",
  { timeout: 60_000 + 500 * MUTATIONS },
  async (specimen) => {
    expect((await read(specimen.pack(specimen.bytes))).contents.sources).not.toEqual([]);
    for (const seed of seedsOf(specimen.name)) {
      await tryDamaged(specimen, seed, (bytes) =>
        orRefusal(async () => {
          const archive = await read(specimen.pack(bytes));
          // Only a report's sources are made anew. Those of an investigation file are as they were.
          const rebuilt = specimen.name.endsWith(".html") ? (archive?.contents.sources ?? []) : [];
          return [
            archive,
            await Promise.all(rebuilt.map((it) => exerciseSource(blobBytes(it.file)))),
          ];
        }),
      );
    }
  },
);
