import { InputError, type Problem } from "../core/base/input-error.ts";
import type { ModelCredentials } from "../core/llm/client.ts";
import { type Job, PAUSED } from "../core/llm/job.ts";
import { Interruption, type Journal } from "../core/llm/journal.ts";
import type { JobSpend } from "../core/llm/spend.ts";
import { Meter } from "../core/llm/spend.ts";

/** With neither a value nor a problem, the model has yet to be asked. */
export interface Answer<Value> {
  value?: Value;
  problem?: Problem;
}

/** An error loses its details on the way to the page. */
export async function answering<Value>(work: () => Promise<Value>): Promise<Answer<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof InputError || error instanceof Interruption) {
      return { problem: error.details };
    }
    throw error;
  }
}

/** How the page lets work that cannot resume call a model, and hears what that costs. */
export interface Paying {
  credentials(): Promise<ModelCredentials>;
  spend(spend: JobSpend): void;
}

export async function paidBy(page: Paying) {
  const meter = new Meter({ onChange: (spend) => page.spend(spend) });
  return { meter, credentials: await page.credentials() };
}

/** The page's end of a job that can resume, since a signal cannot cross to a worker. */
export interface PageJob<Progress> {
  /** Without credentials, the job is being reopened. */
  options(): Promise<{ resumeAt: number; credentials?: ModelCredentials; spent?: JobSpend }>;
  spend(spend: JobSpend): void;
  paused(): Promise<void>;
  report(progress: Progress): Promise<void>;
}

/** Work reports nothing until it is back at `resumeAt`, so reopening ends with its first report. */
export async function joinJob<Progress>(page: PageJob<Progress>, journal: Journal) {
  const stop = new AbortController();
  void page.paused().then(() => stop.abort(PAUSED));
  const { spent, ...options } = await page.options();
  const meter = new Meter({ spent, onChange: (spend) => page.spend(spend) });
  const onProgress = async (progress: Progress) => {
    await page.report(progress);
    if (!options.credentials) stop.abort(PAUSED);
  };
  const job = { journal, meter, signal: stop.signal, onProgress } satisfies Job<Progress>;
  return { ...job, ...options };
}
