import type { ReportRenderer } from "../core/investigation/investigation.ts";

/** Each group of tasks is loaded when it is first called. */
export function taskLoaders(renderer: () => Promise<ReportRenderer>) {
  return {
    archive: async () => (await import("./tasks/archive.ts")).tasksWith(renderer),
    board: async () => (await import("./tasks/board.ts")).tasks,
    calibration: async () => (await import("./tasks/calibration.ts")).tasks,
    decisions: async () => (await import("./tasks/decisions.ts")).tasks,
    evaluation: async () => (await import("./tasks/evaluation.ts")).tasks,
    files: async () => (await import("./tasks/files.ts")).tasks,
    fix: async () => (await import("./tasks/fix.ts")).tasks,
    lab: async () => (await import("./tasks/lab.ts")).tasks,
    packet: async () => (await import("./tasks/packet.ts")).tasks,
    panel: async () => (await import("./tasks/panel.ts")).tasks,
    parquet: async () => (await import("../core/io/parquet-decoding.ts")).decoding,
    report: async () => (await import("./tasks/report.ts")).tasksWith(await renderer()),
    review: async () => (await import("./tasks/review.ts")).tasks,
    runs: async () => (await import("./tasks/runs.ts")).tasks,
    secrets: async () => (await import("./tasks/secrets.ts")).tasks,
    state: async () => (await import("./tasks/state.ts")).tasks,
    why: async () => (await import("./tasks/why.ts")).tasks,
  };
}

type Loaders = ReturnType<typeof taskLoaders>;

export type Tasks = { [Name in keyof Loaders]: Awaited<ReturnType<Loaders[Name]>> };
