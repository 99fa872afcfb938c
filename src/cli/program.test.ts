import { expect, test } from "vitest";
import { EXAMPLES } from "./examples.ts";
import { createProgram } from "./program.ts";

function helpOf(...command) {
  let help = "";
  const program = createProgram();
  const shown = program.commands.find((each) => each.name() === command[0]) ?? program;
  shown.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help;
}

test("the help starts with open and audit, and lists the simulator's commands last", () => {
  const names = [...helpOf().matchAll(/^ {2}([a-z-]+) [[<]/gm)].map(([, name]) => name);

  expect(names.slice(0, 2)).toEqual(["open", "audit"]);
  expect(names.indexOf("explain")).toBeGreaterThan(names.indexOf("schema"));
  expect(names.slice(-2)).toEqual(["decision-shapley", "help"]);
  expect(helpOf()).not.toMatch(/^Commands:/m);
});

const examples = Object.entries(EXAMPLES).flatMap(([name, list]) =>
  list.map(({ line }) => [line, name]),
);

test.each(examples)("the example %s is in its command's help, and parses", (line, name) => {
  const words = [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
  const program = createProgram();
  const started = [];
  for (const command of program.commands) command.action(() => void started.push(command.name()));

  program.parse(words, { from: "user" });

  expect(started).toEqual([name]);
  expect(helpOf(name)).toContain(`inquest ${line}`);
});
