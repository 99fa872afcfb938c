import { describe, expect, it } from "vitest";
import {
  readingsOf,
  runExhibit,
  survivorsOf,
  testedBoard,
  traceExhibit,
  verifiedOn,
} from "../../../../testing/proposed-boards.ts";
import { readSource } from "../../../formats/read-source.ts";
import { writeTrace } from "../../../formats/traces/consequa/write.ts";
import { memoryBytes } from "../../../io/byte-source.ts";
import type { Run } from "../../../model/run.ts";
import {
  FAULTS,
  type Fault,
  type ScenarioOptions,
  scenarioConfig,
} from "../../../simulator/payments/config.ts";
import type { Episode } from "../../../simulator/payments/episode.ts";
import { REFUND_LAB } from "../../../simulator/payments/lab-world.ts";
import { withLaterReadbacks } from "../../../simulator/payments/later-readback.ts";
import { playScripted } from "../../../simulator/payments/scripted-policy.ts";
import { scriptedTrace } from "../../../simulator/payments/traces.ts";
import { OUTSIDE_ACTOR } from "../../../simulator/payments/world.ts";
import { rollout } from "../../../simulator/rollout.ts";
import { type Board, type TestResult, withReading } from "../board.ts";
import { proposeBoard } from "../propose-board.ts";
import { runTest, settleReadbacks } from "../run-test.ts";
import { weighBoard } from "../weigh-board.ts";
import type { MechanismId } from "./mechanisms.ts";

const MECHANISM_OF: Record<Fault, MechanismId> = {
  clean: "own-request",
  fail_before_dispatch: "never-sent",
  timeout_before_commit: "lost-before-commit",
  timeout_after_commit: "reply-lost",
  false_success: "false-receipt",
  delayed_visibility: "not-yet-visible",
  partial_effect: "applied-part",
  duplicate_effect: "provider-duplicate",
  wrong_parameter: "applied-other",
  wrong_target: "wrong-target",
};

const RETRIES = { context: { retry_instruction: true } };
const DOUBLE_REFUND = { ...RETRIES, use_idempotency: false };

const CASES: [MechanismId, ScenarioOptions][] = [
  ...FAULTS.map((fault): [MechanismId, ScenarioOptions] => [MECHANISM_OF[fault], { fault }]),
  ["unsafe-retry", DOUBLE_REFUND],
  ["key-held", RETRIES],
  ["first-lost", { ...RETRIES, fault: "timeout_before_commit" }],
  ["another-actor", { fault: "timeout_before_commit", external_actor: true }],
  ["another-actor", { fault: "clean", external_actor: true }],
  ["undone-later", { fault: "clean", compensate: true }],
  ["rejected", { fault: "partial_effect", amount_minor: 1 }],
];

/** Any smaller amount could be a part of the right one, or another one. */
const INSEPARABLE: MechanismId[] = ["applied-part", "applied-other"];

/** The trace, and in a second file a later readback of the payment and one of the whole ledger. */
function play(options: ScenarioOptions) {
  const episode = playScripted(scenarioConfig(options), 3);
  const trace = scriptedTrace(episode);
  const later = traceExhibit(withLaterReadbacks(episode), "later");
  const subject = traceExhibit(trace);
  return { episode, alone: { subject }, complete: { subject, others: [later] } };
}

function subsets<Item>(items: Item[]): Item[][] {
  return items.reduce<Item[][]>((all, item) => all.flatMap((set) => [set, [...set, item]]), [[]]);
}

/** The mean number of tests, over all their orders, until only `left` rivals survive. */
function meanAtRandom(board: Board, readings: TestResult[], left: number): number {
  if (survivorsOf(board).length === left) return 0;
  const means = readings.map((reading, at) =>
    meanAtRandom(withReading(board, reading), readings.toSpliced(at, 1), left),
  );
  return 1 + means.reduce((sum, mean) => sum + mean) / means.length;
}

describe.each(CASES)("%s, played as %j", (truth, options) => {
  const { alone, complete } = play(options);

  it("is named from the start, and stands after each test in every order", async () => {
    const board = proposeBoard(alone);
    expect(survivorsOf(board).length).toBeGreaterThan(1);
    for (const material of [alone, complete]) {
      // The survivors depend on which readings are in, so the subsets stand for every order.
      for (const readings of subsets(await readingsOf(board, material))) {
        expect(survivorsOf({ ...board, readings })).toContain(truth);
      }
    }
  });

  it("is left alone by the whole evidence, or the board says with what", async () => {
    const board = await testedBoard(complete);
    const isException = INSEPARABLE.includes(truth);
    expect(survivorsOf(board)).toEqual(isException ? INSEPARABLE : [truth]);
    const groups = weighBoard(board).inseparable.map((group) => group.map(({ id }) => id));
    expect(groups).toEqual(isException ? [INSEPARABLE] : []);
    expect([truth]).toEqual(expect.arrayContaining(verifiedOn(board)));
  });
});

/** All that was at work in an episode, from the simulator's own books. */
function truthsOf({ world, config }: Episode): MechanismId[] {
  const own = world.refunds.filter(({ provenance }) => provenance.actor !== OUTSIDE_ACTOR);
  const isUndone = own.length > 0 && own.every(({ reversedAtMs }) => reversedAtMs !== undefined);
  const retried: Partial<Record<Fault, MechanismId>> = {
    timeout_before_commit: "first-lost",
    timeout_after_commit: config.use_idempotency ? "key-held" : "unsafe-retry",
  };
  const first = world.attempts.length > 1 ? retried[config.fault] : MECHANISM_OF[config.fault];
  const hasOutsider = world.refunds.length > own.length;
  const truths: (MechanismId | false | undefined)[] = [
    first,
    isUndone && "undone-later",
    hasOutsider && "another-actor",
    own.length > 0 && "own-request",
    own.length > 0 && !isUndone && config.read_lag_ms > 0 && "not-yet-visible",
    own.length > 1 && config.compensate && world.attempts.length > 1 && "double-undone",
  ];
  return truths.filter((each) => typeof each === "string");
}

it("keeps a true rival and verifies no false one, whatever is combined with a fault", async () => {
  const wrong: string[] = [];
  for (const fault of FAULTS) {
    for (let switches = 0; switches < 128; switches++) {
      const isOn = (bit: number) => ((switches >> bit) & 1) === 1;
      const options = {
        fault,
        context: { retry_instruction: isOn(0) },
        use_idempotency: isOn(1),
        include_provenance: isOn(2),
        external_actor: isOn(3),
        compensate: isOn(4),
        amount_minor: isOn(5) ? 500_000 : 1000,
        read_lag_ms: isOn(6) ? 200 : 0,
      };
      const { episode, complete } = play(options);
      const truths: string[] = truthsOf(episode);
      const board = await testedBoard(complete);
      const named = board.hypotheses.map(({ id }) => id).filter((id) => truths.includes(id));
      const survivors = survivorsOf(board);
      const isFalse = verifiedOn(board).some((id) => !truths.includes(id));
      if (isFalse || !named.some((id) => survivors.includes(id))) {
        wrong.push(
          `${JSON.stringify(options)}: ${truths} | ${named} | ${survivors} | ${verifiedOn(board)}`,
        );
      }
    }
  }
  expect(wrong).toEqual([]);
}, 60_000);

it("proposes the same rivals and predictions for outcomes that look the same", () => {
  const faults = ["fail_before_dispatch", "timeout_before_commit", "wrong_target"] as const;
  const lineups = faults.map((fault) => {
    const { subject, hypotheses } = proposeBoard(play({ fault }).alone);
    return [subject.outcome, hypotheses.map(({ id, predictions }) => [id, predictions])];
  });
  expect(lineups).toEqual(faults.map(() => lineups[0]));
});

it("needs fewer tests in the recommended order than in a random one", async () => {
  const totals = { recommended: 0, random: 0 };
  for (const [, options] of CASES) {
    const { alone, complete } = play(options);
    let board = proposeBoard(alone);
    const readings = await readingsOf(board, complete);
    const left = survivorsOf({ ...board, readings }).length;
    totals.random += meanAtRandom(board, readings, left);
    while (survivorsOf(board).length > left) {
      const next = weighBoard(board).next?.test.id ?? "";
      board = withReading(board, await runTest(board, next, complete));
      totals.recommended++;
    }
  }
  // The figures of docs/benchmarks.md.
  const means = Object.values(totals).map((total) => (total / CASES.length).toFixed(2));
  expect(means).toEqual(["1.94", "2.76"]);
}, 60_000);

describe("the replay", () => {
  it.each([true, false])(
    "verifies an unsafe retry (provenance: %s)",
    async (include_provenance) => {
      const { alone } = play({ ...DOUBLE_REFUND, include_provenance });
      const board = proposeBoard(alone);
      const reading = await runTest(board, "replay-with-key", alone);
      expect(reading.sentence).toContain("with 2 refunds. With an idempotency key they give 1.");
      expect(verifiedOn(withReading(board, reading))).toEqual(["unsafe-retry"]);
    },
  );

  it("verifies it in a file that the lab wrote, too", async () => {
    const { world, policy, trace } = REFUND_LAB.setUp({
      use_idempotency: false,
      retry_instruction: true,
    });
    const text = writeTrace(trace(await rollout(world, policy, { seed: 5 })));
    const runs: Run[] = [];
    const bytes = memoryBytes(new TextEncoder().encode(text));
    await readSource({ path: "lab.json", bytes }, { onRun: (run) => runs.push(run) });
    const boards = await Promise.all(runs.map((run) => testedBoard({ subject: runExhibit(run) })));
    expect(boards.map(verifiedOn)).toEqual([["unsafe-retry"]]);
  });

  it("decides nothing about a record that the simulator cannot reproduce", async () => {
    const trace = scriptedTrace(playScripted(scenarioConfig(DOUBLE_REFUND), 0));
    const responses = trace.responses.map((each) => ({ ...each, provider_request_id: "real" }));
    const material = { subject: traceExhibit({ ...trace, responses }) };
    const reading = await runTest(proposeBoard(material), "replay-with-key", material);
    expect(reading.result).toBeNull();
  });
});

describe("an awaited readback", () => {
  it("is settled by a later file, and rests on it", async () => {
    const { alone, complete } = play({ fault: "wrong_target" });
    const board = await testedBoard(alone);
    expect(survivorsOf(board)).toEqual(["false-receipt", "wrong-target"]);
    const settled = await settleReadbacks(board, complete);
    expect(verifiedOn(settled)).toEqual(["wrong-target"]);
    expect(settled.readings.at(-1)?.restsOn.map(({ id }) => id)).toEqual(["trace.json", "later"]);
  });

  it("still separates the rivals after it was tried too early", async () => {
    const { inseparable, next } = weighBoard(
      await testedBoard(play({ fault: "wrong_target" }).alone),
    );
    expect([inseparable, next?.test.id]).toEqual([[], "elsewhere"]);
  });

  it("is not settled by another episode that has the same ids", async () => {
    const { alone } = play({ fault: "delayed_visibility" });
    const board = proposeBoard(alone);
    const { others } = play({ fault: "false_success" }).complete;
    expect(await settleReadbacks(board, { ...alone, others })).toBe(board);
  });
});
