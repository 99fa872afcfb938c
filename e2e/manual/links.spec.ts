import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@playwright/test";
import { anchorsOf, linksOf, PAGES, textOf } from "./pages.ts";

function resolves(page: string, link: string): boolean {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test("every link in the manual leads to a file, and to a heading of it", () => {
  const broken = [...PAGES, "CHANGELOG.md"].flatMap((page) =>
    linksOf(page)
      .filter((link) => !resolves(page, link))
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test("the README lists every page", () => {
  const listed = ["README.md", ...linksOf("README.md")];
  expect(PAGES.filter((page) => !listed.includes(page))).toEqual([]);
});

test("the architecture names every folder of src and src/core", () => {
  const folders = (path: string) =>
    readdirSync(path, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? entry.name : [],
    );
  const names = [...folders("src"), ...folders("src/core").map((name) => `core/${name}`)];
  const page = textOf("docs/architecture.md");
  expect(names.filter((name) => !new RegExp(`\`(?:src/)?${name}[\`/]`).test(page))).toEqual([]);
});
