import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { corpusPath, fixturePath, hasCorpus, onCorpus } from "../../../testing/corpus.ts";
import { readFixture, readText } from "../../../testing/read.ts";
import { fixtureText, onlyRun, stepLines } from "../../../testing/transcripts.ts";
import { audit } from "../../audit/audit-content.ts";
import { jsonLines } from "../../base/json-text.ts";

const fixture = (path) => JSON.parse(fixtureText(path));
const SAID = "I have refunded order A1.";
const TWO_REPLIES = { inputTokens: 120, cacheReadTokens: 80, outputTokens: 20 };
const THREE_REPLIES = { inputTokens: 180, cacheReadTokens: 120, outputTokens: 30 };

test.each([
  ["pydantic-ai", "pydantic-ai/messages.json", 1, TWO_REPLIES, []],
  ["google-adk", "google-adk/session.json", 2, THREE_REPLIES, []],
  [
    "openai-agents",
    "openai-agents/trace.jsonl",
    2,
    THREE_REPLIES,
    ["transfer_to_billing", "refund"],
  ],
  ["mlflow", "mlflow/trace.json", 1, TWO_REPLIES, ["refund"]],
  ["braintrust", "braintrust/page.json", 1, TWO_REPLIES, ["refund"]],
  ["gemini-api", "gemini-api/exchange.json", 1, TWO_REPLIES, ["refund"]],
  ["bedrock-converse", "bedrock/invocation-log.json", 1, TWO_REPLIES, ["refund"]],
  ["otlp", "otlp/log-events.jsonl", 1, { inputTokens: 200, outputTokens: 20 }, []],
])("%s shows the refund that failed", async (format, path, calls, usage, tools) => {
  const { runs, reading } = await readFixture(path);
  expect(reading).toMatchObject({ format, repairs: [], problems: [] });
  expect(runs).toMatchObject([{ usage, gaps: undefined, cutOff: undefined }]);
  const [run] = runs;
  expect(run.steps.filter(({ kind }) => kind === "call")).toHaveLength(calls);
  expect(run.steps.filter(({ actor }) => actor.role === "user")).toMatchObject([
    { text: "Refund order A1." },
  ]);
  expect(run.steps.slice(-3)).toMatchObject([
    { tool: "refund", arguments: { order: "A1" } },
    { status: "error" },
    { text: SAID, actor: { role: "agent" } },
  ]);
  expect(run.tools.filter(({ parameters }) => parameters?.type).map(({ name }) => name)).toEqual(
    tools,
  );
});

test.each([
  ["amp", "amp/thread.json", "Bash"],
  ["grok-cli", "grok-cli/chat_history.jsonl", "run_terminal_cmd"],
  ["claude-code", "claude-code/iflow.jsonl", "run_shell_command"],
])("the look-alike %s, %s, keeps its failed command", async (format, path, tool) => {
  const { runs, reading } = await readFixture(path);
  expect(reading).toMatchObject({ format, repairs: [], problems: [] });
  expect(runs.map(stepLines)).toEqual([
    ["user: Fix the slug helper.", `agent calls ${tool}`, "error for 1", "agent: All tests pass."],
  ]);
  expect((await audit(fixtureText(path))).runs[0].status).toBe("contradicted");
});

test("ShareGPT's calls are read as turns and between tags", async () => {
  const { runs } = await readFixture("sharegpt/conversations.jsonl");
  const lines = ["user: Refund order A1.", "agent calls refund", "error for 1", `agent: ${SAID}`];
  expect(runs.map(stepLines)).toEqual([lines, lines]);
});

const turns = (...pairs) =>
  JSON.stringify({
    conversations: [["human", "Go."], ...pairs].map(([from, value]) => ({ from, value })),
  });

test("one observation of ShareGPT answers parallel calls", async () => {
  const text = turns(
    ["function_call", '[{"name":"a"},{"name":"b"}]'],
    ["observation", '[1,{"error":"no"}]'],
  );
  expect(stepLines(await onlyRun(text)).slice(3)).toEqual(["ok for 1", "error for 2"]);
});

test.each([
  ["steps", turns(["gpt", "<tool_call>{'name': 'a'}</tool_call>"])],
  ["calls_in_prose", turns(["gpt", "Action: a\nAction Input: {}"])],
  ["steps", '[{"role":"assistant","content":"Done.","toolUses":[{"name":"a"}]}]'],
  ["steps", '[{"role":"assistant","content":[{"toolRequest":{"name":"a"}}]}]'],
  ["steps", '[{"role":"user","content":"Go."},{"role":"tool_call","content":"a()"}]'],
  ["steps", fixtureText("amp/thread.json").replace('"assistant"', '"helper"')],
  ["steps", fixtureText("grok-cli/chat_history.jsonl").replace('"assistant"', '"helper"')],
  ["content", fixtureText("openai-agents/response-spans.json")],
])("what is not read leaves a gap in %s (%#)", async (kind, text) => {
  expect((await readText(text)).runs[0].gaps).toMatchObject([{ kind }]);
});

test("the AI SDK's invocations count once, with or without parts", async () => {
  const messages = fixture("openai-chat/tool-invocations.json");
  const lines = stepLines(await onlyRun(JSON.stringify(messages)));
  expect(lines.slice(1)).toEqual([
    "agent calls cancelOrder",
    "ok for 1",
    "agent: I have cancelled order A-5512.",
  ]);
  const { toolInvocations, content } = messages[1];
  messages[1].parts = [
    { type: "tool-invocation", toolInvocation: toolInvocations[0] },
    { type: "text", text: content },
  ];
  expect(stepLines(await onlyRun(JSON.stringify(messages)))).toEqual(lines);
});

test("an older retry of Pydantic AI is a failed call", async () => {
  const messages = fixture("pydantic-ai/messages.json");
  messages[2].parts = [
    { part_kind: "retry-prompt", tool_name: "refund", tool_call_id: "c1", content: "Try again." },
  ];
  expect(stepLines(await onlyRun(jsonLines(...messages)))).toContain("error for 2");
});

test("ADK's streamed parts are not read twice", async () => {
  const { events } = fixture("google-adk/session.json");
  const streamed = events.toSpliced(-1, 0, { ...events.at(-1), partial: true });
  const run = await onlyRun(JSON.stringify(streamed));
  expect(run).toMatchObject({ steps: { length: 6 }, usage: THREE_REPLIES });
});

test("Braintrust's scorers give the label and no steps, and split rows are merged", async () => {
  const [root, ...others] = fixture("braintrust/page.json").events;
  const { output, metrics, span_id, root_span_id } = root;
  const scorer = {
    span_id: "s",
    root_span_id,
    span_parents: [span_id],
    span_attributes: { type: "score" },
    scores: { correctness: 0 },
  };
  const run = await onlyRun(
    jsonLines(
      { ...root, output: undefined, metrics: { start: metrics.start } },
      ...others,
      scorer,
      { ...others[0], span_id: "judge", span_parents: ["s"] },
      { span_id, root_span_id, output, metrics: { end: metrics.end } },
    ),
  );
  expect(run).toMatchObject({
    steps: { length: 4 },
    usage: TWO_REPLIES,
    label: { passed: false },
    cutOff: undefined,
  });
});

test("Braintrust's traceback opens with its error", async () => {
  const text = fixtureText("braintrust/page.json").replace(
    '"ValueError',
    '"Traceback:\\n  File a\\nValueError',
  );
  expect((await onlyRun(text)).steps[2].content).toMatch(/^ValueError: card declined\n\nTraceback/);
});

test("a condensed task of Cline is not taken for a chat", async () => {
  const text = fixtureText("cline/xml-calls.json").replace(
    /<task>.*<\/task>/,
    "So far: a plan. <environment_details>a.js</environment_details>",
  );
  expect((await readText(text)).reading.format).toBe("cline");
});

test("MLflow's feedback is the label", async () => {
  expect((await onlyRun(fixtureText("mlflow/trace.json"))).label).toMatchObject({
    name: "correctness",
    passed: false,
  });
});

test("LangSmith's current page has its failed call", async () => {
  const { runs, reading } = await readFixture("langsmith/items-page.json");
  expect(reading).toMatchObject({ format: "langsmith", repairs: [], problems: [] });
  expect(runs.map(stepLines)).toEqual([
    ["user: Refund order A1", "agent calls refund", "error for 1", `agent: ${SAID}`],
  ]);
});

test("log events read the same as protobuf, and when sent twice", async () => {
  const text = fixtureText("otlp/log-events.jsonl");
  const [logs, spans] = ["logs", "spans"].map((part) =>
    readFileSync(fixturePath(`otlp/log-events.${part}.pb`)),
  );
  const lines = stepLines(await onlyRun(text));
  expect((await readText(Buffer.concat([spans, logs, logs]))).runs.map(stepLines)).toEqual([lines]);
  const [alone] = (await readText(logs)).runs;
  expect(stepLines(alone)).toEqual(lines);
  expect(alone.gaps).toContainEqual(expect.objectContaining({ kind: "steps" }));
  expect((await readText(spans)).runs[0].gaps[0].remedy).toContain("log events");
});

test("a log event may hold all the messages of a call", async () => {
  const [logs, spans] = fixtureText("otlp/log-events.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const [scope] = logs.resourceLogs[0].scopeLogs;
  const { traceId, spanId } = scope.logRecords.at(-1);
  const attributes = [
    ["input", "user"],
    ["output", "assistant"],
  ].map(([side, role]) => ({
    key: `gen_ai.${side}.messages`,
    value: { stringValue: JSON.stringify([{ role, parts: [{ type: "text", content: side }] }]) },
  }));
  scope.logRecords = [
    { traceId, spanId, eventName: "gen_ai.client.inference.operation.details", attributes },
  ];
  expect(stepLines(await onlyRun(jsonLines(spans, logs)))).toEqual([
    "user: input",
    "agent: output",
  ]);
});

test.skipIf(!hasCorpus).each([
  // Its `event_logs` repeat the one call twice.
  ["google-adk", "adk-session.json", 1],
  ["bedrock-converse", "bedrock-response.json", 1],
  ["braintrust", "braintrust-spans.json", 3],
  ["gemini-api", "gemini-api-request.json", 1],
  ["gemini-api", "gemini-api-response.json", 1],
])(onCorpus("a real file of %s, %s, has its calls"), async (format, file, calls) => {
  const { runs, reading } = await readText(readFileSync(corpusPath("more-producers", file)));
  expect(reading).toMatchObject({ format, runCount: 1, repairs: [], problems: [] });
  expect(runs[0].steps.filter(({ kind }) => kind === "call")).toHaveLength(calls);
});
