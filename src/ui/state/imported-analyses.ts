import { viewWorker } from "../../workers/pools.ts";
import { reportProblems, unexpectedProblem } from "./activity.ts";
import { saveRecords } from "./persistence.ts";
import { storedRuns } from "./selectors.ts";
import { currentSettings } from "./settings.ts";
import { useWorkspace } from "./workspace.ts";

/** Makes an analysis of each file of hypotheses or answers that was just dropped, under the id of its source. */
export async function importAnalyses(droppedPaths: readonly string[]): Promise<void> {
  const { sources, listings, analyses } = useWorkspace.getState();
  for (const { sourceId, reading } of listings) {
    if (reading.document !== "hypotheses" && reading.document !== "answers") continue;
    const source = sources.find(({ id }) => id === sourceId);
    if (!source || !droppedPaths.includes(source.path)) continue;
    if (analyses.some(({ id }) => id === sourceId)) continue;
    const everyRun = () => storedRuns(listings.flatMap(({ runs }) => runs.map(({ key }) => key)));
    try {
      const { value, problem } =
        reading.document === "answers"
          ? await viewWorker.run(async (worker) =>
              worker.importedAnswers(source, everyRun(), currentSettings()),
            )
          : { value: await viewWorker.run((worker) => worker.importedBoard(source)) };
      if (value) await saveRecords({ analyses: [value] });
      if (problem) reportProblems([{ ...problem, file: source.path }]);
    } catch (error) {
      reportProblems([unexpectedProblem(error, source.path)]);
    }
  }
}
