import { randomUUID } from "node:crypto";
import { realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { InputError } from "../../../core/base/input-error.ts";
import { collectInputs } from "../../inputs.ts";
import { answersOption } from "../../option-values.ts";
import { addStateOptions, repoOption, type StateOptions } from "../../state-options.ts";
import { printLines } from "../../terminal.ts";
import { type OpenedFile, servedFiles } from "./served-files.ts";

/** The browser keeps stored work per address, so the same port is tried first every time. */
const USUAL_PORT = 4747;
const PORTS_TRIED = 50;

export function registerOpenCommand(program: Command): void {
  addStateOptions(program.command("open"))
    .addOption(repoOption())
    .description("look at the runs in your browser, served from this machine")
    .argument("[path...]", "trace files or folders")
    .option("--contract <file>", "check every run against this contract")
    .addOption(answersOption())
    .option("--watch", "follow the files as they grow, and new ones in the folders")
    .option("--listen <file>", "receive OTLP traces over HTTP, and append them to this file")
    .option("--port <number>", `the port (default: ${USUAL_PORT}, or the next free one)`, parsePort)
    .option("--no-browser", "only print the address")
    .action(open);
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}

interface OpenOptions extends StateOptions {
  port?: number;
  browser: boolean;
  watch?: true;
  listen?: string;
  contract?: string;
  answers?: string[];
}

async function namedFiles(paths: string[], { watch }: OpenOptions): Promise<OpenedFile[]> {
  const files = await collectInputs(paths);
  if (paths.length > 0 && files.length === 0 && !watch) {
    const remedy = "Name a trace file, or a folder that holds some.";
    throw new InputError({ file: paths.join(", "), problem: "No file was found.", remedy });
  }
  return files;
}

async function receiverFor(path: string) {
  const file = await (await import("./span-file.ts")).openSpanFile(path);
  if (file.setAsideIn) printLines([`A half-written last line was moved to ${file.setAsideIn}.`]);
  const told = new Set<string>();
  return (await import("./otlp-receiver.ts")).otlpReceiver(file, (sentence) => {
    // An exporter makes the same mistake every few seconds.
    if (told.size < 20 && !told.has(sentence)) printLines([`A request was refused. ${sentence}`]);
    if (told.size < 20) told.add(sentence);
  });
}

async function open(paths: string[], options: OpenOptions): Promise<void> {
  const { loadAnswers } = await import("../../audit-settings.ts");
  const { servedState } = await import("./served-state.ts");
  const { listen, workbenchServer } = await import("./workbench-server.ts");
  if (options.watch && (paths.length === 0 || paths.includes("-"))) {
    const remedy = "Name a file or a folder, as in: inquest open --watch ~/.claude/projects";
    throw new InputError({ place: "--watch", problem: "There is nothing to follow.", remedy });
  }
  const isLive = options.watch === true || options.listen !== undefined;
  const state = await servedState(options, isLive);
  const files = await namedFiles(paths, options);
  const { contract = [], answers = [] } = options;
  await loadAnswers(answers);
  const flagged = await collectInputs([contract, answers].flat());
  const receive = options.listen === undefined ? undefined : await receiverFor(options.listen);
  const received = options.listen === undefined ? [] : [options.listen];
  const followed = options.watch ? [...paths, ...received] : received;
  const collect = async () => {
    // A file may go, or be unreadable for a moment, without ending the watch.
    const traces = [...(options.watch ? [] : files), ...(await collectInputs(followed, () => {}))];
    const byPath = new Map([...traces, ...flagged].map((file) => [resolve(file.path), file]));
    return state.beside([...byPath.values()]);
  };
  const named = [...paths, ...received, ...flagged.map(({ path }) => path), ...state.paths];
  const opened = servedFiles(named, collect, isLive);
  // Found from the entry script, because the bundler may put this module in any folder.
  const appFolder = join(await realpath(process.argv[1] ?? "."), "../../app");
  const token = randomUUID();
  const server = await workbenchServer(appFolder, { token, opened, receive });
  const chosen = options.port !== undefined;
  const port = await listen(server, options.port ?? USUAL_PORT, chosen ? 1 : PORTS_TRIED);
  const url = `http://127.0.0.1:${port}/${named.length > 0 ? `${token}/` : ""}`;
  printLines([`Inquest is at ${url}`]);
  if (!chosen && port !== USUAL_PORT) {
    printLines([`Port ${USUAL_PORT} is taken. Work saved at that address will not show here.`]);
  }
  if (receive) {
    printLines([`Send traces with OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:${port}`]);
  }
  printLines(["Press Ctrl+C to stop."]);
  if (options.browser && process.stdout.isTTY) await showInBrowser(url);
}

async function showInBrowser(url: string): Promise<void> {
  const { spawn } = await import("node:child_process");
  const openers: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
    darwin: ["open"],
    win32: ["rundll32", "url.dll,FileProtocolHandler"],
  };
  const [command, ...args] = openers[process.platform] ?? ["xdg-open"];
  spawn(command, [...args, url], { stdio: "ignore", detached: true })
    .on("error", () => printLines(["No browser could be started. Open the address yourself."]))
    .unref();
}
