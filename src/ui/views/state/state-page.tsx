import { Check, Database, FilePlus2 } from "lucide-react";
import { useCallback, useRef, useState } from "react";
import { gates, type Rule } from "../../../core/audit/contracts/contract.ts";
import type { Proposal } from "../../../core/audit/contracts/mine.ts";
import { suggesting, withSuggestion } from "../../../core/audit/contracts/suggest-sources.ts";
import { describeValue } from "../../../core/base/difference.ts";
import { listInWords, plural } from "../../../core/base/text.ts";
import { stateWorker } from "../../../workers/pools.ts";
import type { StateOverview } from "../../../workers/tasks/state.ts";
import { Button } from "../../kit/button.tsx";
import { EmptyState } from "../../kit/empty-state.tsx";
import { choicesOf, Select } from "../../kit/fields.tsx";
import { ProblemList } from "../../kit/problem-list.tsx";
import { ALL_RUNS, hrefOf } from "../../kit/routing/route.ts";
import { TableSection } from "../../kit/table.tsx";
import { TitledSection } from "../../kit/titled-section.tsx";
import { useTask } from "../../kit/use-task.ts";
import { ViewTitle } from "../../kit/view-layout.tsx";
import { replaceContract, useContract } from "../../state/contract.ts";
import { importFiles } from "../../state/importing.ts";
import { refreshListings } from "../../state/listing-runs.ts";
import { saveRecords } from "../../state/persistence.ts";
import { useSettings } from "../../state/settings.ts";
import { sideDraft } from "../../state/state-files.ts";
import { ProposalCard } from "../contract/proposal-card.tsx";
import { JoinEditor } from "./join-editor.tsx";
import "./state.css";

const SIDES = { after: "After the runs", before: "Before the runs" };
const CHANGES = { insert: "Added", update: "Changed", delete: "Deleted" };
const UNACCOUNTED_SHOWN = 200;

/** A drop is sorted by what it looks like. A file chosen here is state whatever that is. */
function AddStateButton() {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={FilePlus2} onClick={() => picker.current?.click()}>
        Add a database or export
      </Button>
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        onChange={({ target }) => {
          const files = Array.from(target.files ?? [], (file) => ({
            path: file.name,
            file,
            side: "any" as const,
          }));
          target.value = "";
          if (files.length > 0) void importFiles(() => files);
        }}
      />
    </>
  );
}

function answerOf({
  accepted,
  proposed,
  unaccounted,
  tables,
  values,
  testReports,
  hasRepository,
}: StateOverview): string {
  const faults = (joins: Proposal[]) =>
    new Set(
      joins.flatMap(({ exceptions }) =>
        exceptions.map(({ path, run, step }) => `${path} ${run} ${step}`),
      ),
    ).size;
  const ofCode = [
    testReports.length > 0 && plural(testReports.length, "test report"),
    hasRepository && "the repository",
  ].filter((it) => it !== false);
  if (tables.length === 0 && ofCode.length > 0)
    return `Each coding agent's last claims are checked against ${listInWords(ofCode)}. See Runs for the verdicts.`;
  if (tables.length === 0) return "No table from after the runs could be read.";
  if (Object.keys(values).length === 0)
    return "Add the runs that wrote to this state, to see where their writes landed.";
  if (accepted.length > 0) {
    const count = faults(accepted);
    const stray =
      unaccounted.length > 0
        ? ` No run accounts for ${plural(unaccounted.length, "changed row")}.`
        : "";
    return `${count === 0 ? "No write is at odds with the state" : `${plural(count, "write is", "writes are")} at odds with the state`}, under ${plural(accepted.length, "accepted join")}.${stray}`;
  }
  if (proposed.length === 0) return "No table matches any write of these runs.";
  const count = faults(proposed);
  const tools = plural(new Set(proposed.map(({ rule }) => rule.calls?.tool)).size, "tool");
  return `Found where the writes of ${tools} land. ${count === 0 ? "No call is" : plural(count, "call is", "calls are")} at odds with the state. No verdict changes until you accept.`;
}

function Joins({ overview }: { overview: StateOverview }) {
  const contract = useContract();
  const [edited, setEdited] = useState<Rule>();
  const { accepted, proposed, uncovered, tables } = overview;
  const accept = (rules: Rule[], replaced?: Rule) => {
    const others = contract.rules.filter(({ id }) => id !== replaced?.id);
    replaceContract(
      withSuggestion({ ...contract, rules: others }, { sentence: "", rules }),
      `Accepted ${plural(rules.length, "join")}.`,
    );
    setEdited(undefined);
  };
  const remove = ({ id }: Rule) =>
    replaceContract(
      { ...contract, rules: contract.rules.filter((rule) => rule.id !== id) },
      `Removed ${id}.`,
    );
  const editButton = (rule: Rule) => <Button onClick={() => setEdited(rule)}>Edit</Button>;
  const start = (tool: string) =>
    suggesting([tool, "lands"], {
      calls: { tool },
      rows: { table: tables[0]?.name, change: "insert", match: {} },
    }).rules[0];
  const advisory = ({ rule }: Proposal) =>
    !gates(rule) && (
      <p className="faint">Advisory, since it may be due only sometimes: it decides no outcome.</p>
    );
  return (
    <>
      {proposed.length > 0 && (
        <TitledSection
          title="Proposed joins"
          actions={
            <Button
              look="primary"
              icon={Check}
              onClick={() => accept(proposed.map(({ rule }) => rule))}
            >
              Accept {proposed.length > 1 ? `all ${proposed.length}` : "it"}
            </Button>
          }
        >
          {proposed.map((proposal) => (
            <ProposalCard
              key={proposal.rule.id}
              proposal={proposal}
              actions={
                <>
                  {editButton(proposal.rule)}
                  <Button onClick={() => accept([proposal.rule])}>Accept</Button>
                </>
              }
            >
              {advisory(proposal)}
            </ProposalCard>
          ))}
        </TitledSection>
      )}
      {accepted.length > 0 && (
        <TitledSection
          title="Accepted joins"
          caption="They are rules of the contract. Each claim is checked against them too, even one with no call behind it."
          actions={
            <a className="link" href={hrefOf(ALL_RUNS)}>
              See the runs
            </a>
          }
        >
          {accepted.map((proposal) => (
            <ProposalCard
              key={proposal.rule.id}
              proposal={proposal}
              actions={
                <>
                  {editButton(proposal.rule)}
                  <Button onClick={() => remove(proposal.rule)}>Remove</Button>
                </>
              }
            >
              {advisory(proposal)}
            </ProposalCard>
          ))}
        </TitledSection>
      )}
      {uncovered.length > 0 && tables.length > 0 && (
        <TitledSection
          title="Writes that no join covers"
          caption="A run that makes one of these cannot be confirmed."
        >
          {uncovered.map(({ tool, reason }) => (
            <div key={tool} className="card row">
              <code>{tool}</code>
              <span className="faint">{reason}</span>
              <span className="push-right" />
              <Button onClick={() => setEdited(start(tool))}>Say where it lands</Button>
            </div>
          ))}
        </TitledSection>
      )}
      {edited && (
        <JoinEditor
          rule={edited}
          overview={overview}
          onAccept={(rule) => accept([rule], edited)}
          onClose={() => setEdited(undefined)}
        />
      )}
    </>
  );
}

function Unaccounted({ unaccounted }: StateOverview) {
  if (unaccounted.length === 0) return null;
  const more = unaccounted.length - UNACCOUNTED_SHOWN;
  return (
    <TableSection
      label="Changes that no run accounts for"
      caption={
        more > 0 && `${plural(more, "more row")} changed. The command line's --json lists them all.`
      }
      rows={unaccounted.slice(0, UNACCOUNTED_SHOWN)}
      controls={{}}
      columns={[
        { id: "row", header: "Row", width: "1fr", value: ({ place }) => place },
        { id: "change", header: "Change", width: "100px", value: ({ change }) => CHANGES[change] },
        {
          id: "values",
          header: "Values",
          width: "2fr",
          value: ({ cells }) => describeValue(cells, 200),
        },
      ]}
    />
  );
}

function Files({ overview }: { overview?: StateOverview }) {
  const files = useSettings().stateFiles.filter(({ isLog }) => !isLog);
  const choose = async (id: string, side: string) => {
    await saveRecords({ drafts: [{ id: sideDraft(id), text: side }] });
    await refreshListings();
  };
  const tablesIn = (path: string) =>
    listInWords(
      overview?.tables.flatMap(({ name, file, rows = 0, partial }) =>
        file === path ? `${name} (${plural(rows, "row")}${partial ? ", partial" : ""})` : [],
      ) ?? [],
    );
  return (
    <TableSection
      label="Files"
      caption={
        !files.some(({ isBefore }) => isBefore) &&
        "Add a copy from before the runs too, to tell new rows from old ones and to list changes that no run made."
      }
      rows={files}
      rowKey={({ id }) => id}
      columns={[
        { id: "file", header: "File", width: "1fr", value: ({ path }) => path },
        {
          id: "taken",
          header: "Taken",
          width: "1fr",
          value: ({ isBefore }) => SIDES[isBefore ? "before" : "after"],
          cell: ({ id, path, isBefore }) => (
            <Select
              label={`When ${path} was taken`}
              value={isBefore ? "before" : "after"}
              choices={choicesOf(SIDES)}
              onChange={(side) => choose(id, side)}
            />
          ),
        },
        {
          id: "tables",
          header: "Tables",
          width: "2fr",
          value: ({ path, isBefore }) => (isBefore ? "" : tablesIn(path)),
        },
      ]}
    />
  );
}

export default function StatePage() {
  const settings = useSettings();
  const hasFiles = settings.stateFiles.length > 0;
  const look = useCallback(
    async () => ({
      settings,
      overview: await stateWorker.run((worker) => worker.overview(settings)),
    }),
    [settings],
  );
  const { value, error } = useTask(hasFiles ? look : undefined);
  const overview = value?.overview;
  return (
    <div className="view" aria-busy={hasFiles && !error && value?.settings !== settings}>
      <header className="view-header">
        <ViewTitle title="State">{hasFiles && <AddStateButton />}</ViewTitle>
        {hasFiles && (
          <p className="answer">
            {error?.message ??
              (overview ? answerOf(overview) : "Looking for the runs' writes in the state…")}
          </p>
        )}
      </header>
      <div className="view-body sections state-body">
        {!hasFiles && (
          <EmptyState icon={Database} title="No state yet" action={<AddStateButton />}>
            Drop the SQLite file that the agent's tools write to, or tables exported as CSV, xlsx,
            JSON or Parquet. Inquest finds where each write landed, and which did not. The files are
            only read.
          </EmptyState>
        )}
        {hasFiles && overview && (
          <>
            {overview.problems.length > 0 && (
              <div className="notice" data-tone="bad" role="alert">
                <ProblemList problems={overview.problems} />
              </div>
            )}
            {overview.warnings.length > 0 && (
              <div className="notice" data-tone="caution" role="status">
                <ProblemList problems={overview.warnings} />
              </div>
            )}
            <Joins overview={overview} />
            <Unaccounted {...overview} />
          </>
        )}
        {hasFiles && <Files overview={overview} />}
      </div>
    </div>
  );
}
