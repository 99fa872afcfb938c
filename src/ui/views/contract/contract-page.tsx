import { Download, MousePointerClick } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { type Contract, writeContract } from "../../../core/audit/contracts/contract.ts";
import { shellWords } from "../../../core/base/text.ts";
import { UNAPPLIED_DRAFT } from "../../../storage/database.ts";
import { Button } from "../../kit/button.tsx";
import { downloadExact } from "../../kit/download.ts";
import { EmptyState } from "../../kit/empty-state.tsx";
import { JsonEditor } from "../../kit/json-editor.tsx";
import { ALL_RUNS, hrefOf, type Route } from "../../kit/routing/route.ts";
import { problemIn, typeContract, useContract, useContractText } from "../../state/contract.ts";
import { useIsBusy } from "../../state/jobs.ts";
import { outdatedSources } from "../../state/listing-runs.ts";
import { useRuns, useTagsByRun } from "../../state/selectors.ts";
import { useSettings } from "../../state/settings.ts";
import { useWorkspace } from "../../state/workspace.ts";
import { ExportButton } from "../export/export-button.tsx";
import { ContractView } from "./contract-view.tsx";
import { exampleRules } from "./example-rules.ts";
import { MinedRules } from "./mined-rules.tsx";
import { RuleControls } from "./rule-controls.tsx";
import { SuggestionList } from "./suggestion-list.tsx";

const FILE_NAME = "contract.json";

/** The command that gives the same matrix, since tool roles and snapshots are not in the file. */
function CommandHint() {
  const { toolRoles, snapshotFiles, stateFiles } = useSettings();
  const words = [
    ...["inquest", "audit", "TRACES", ...snapshotFiles.map(({ path }) => path)],
    ...["--contract", FILE_NAME],
    ...stateFiles.flatMap(({ path, isBefore, isLog }) =>
      isLog
        ? []
        : path.endsWith(".git/repository.json")
          ? ["--repo", "."]
          : [isBefore ? "--state-before" : "--state", path],
    ),
    ...Object.entries(toolRoles).flatMap(([tool, role]) => ["--tool-role", `${tool}=${role}`]),
  ];
  return (
    <section className="stack">
      <h2 className="eyebrow">The same check in CI</h2>
      <code className="card prose">{shellWords(words)}</code>
    </section>
  );
}

function Pane({
  route,
  contract,
  rules,
}: {
  route: Route<"contract">;
  contract: Contract;
  rules: ReactNode;
}) {
  const text = useContractText();
  const problem = useMemo(() => problemIn(text), [text]);
  const examples = useMemo(exampleRules, []);
  const tab = (pane: Route<"contract">["pane"], name: string) => (
    <a href={hrefOf({ ...route, pane })} aria-current={pane === route.pane ? "page" : undefined}>
      {name}
    </a>
  );
  return (
    <>
      <nav className="tabs" aria-label="Views of the contract">
        {tab(undefined, "Rules")}
        {tab("json", problem ? "JSON (not applied)" : "JSON")}
      </nav>
      {route.pane === "json" ? (
        <JsonEditor
          label="Contract as JSON"
          text={text}
          onChange={typeContract}
          problem={problem}
        />
      ) : (
        <div className="inspector-content">
          {contract.rules.length > 0 && <div className="stack">{rules}</div>}
          {contract.rules.length > 0 && <CommandHint />}
          <MinedRules />
          <details open={contract.rules.length === 0}>
            <summary className="eyebrow">Start from an example</summary>
            <SuggestionList suggestions={examples} />
          </details>
        </div>
      )}
    </>
  );
}

const NO_RULES = (
  <div className="view-body">
    <EmptyState
      icon={MousePointerClick}
      title="No rules yet"
      action={
        <a className="link" href={hrefOf(ALL_RUNS)}>
          Open a run
        </a>
      }
    >
      A contract says what runs should have done. Click a value in any run to make a rule of it,
      take a good run as the expectation, or drop a contract file here.
    </EmptyState>
  </div>
);

export function ContractPage({ route }: { route: Route<"contract"> }) {
  const contract = useContract();
  const rows = useRuns();
  const tags = useTagsByRun();
  const outdated = useWorkspace((workspace) => outdatedSources(workspace).length > 0);
  const working = useIsBusy();
  const isApplied = useWorkspace(({ drafts }) => !drafts.some(({ id }) => id === UNAPPLIED_DRAFT));
  const save = () => downloadExact("source", FILE_NAME, new Blob([writeContract(contract)]));
  return (
    <ContractView
      {...{ contract, rows, tags, route }}
      busy={outdated && working}
      empty={NO_RULES}
      controls={(rule) => <RuleControls contract={contract} rule={rule} />}
      pane={(rules) => <Pane route={route} contract={contract} rules={rules} />}
      actions={
        contract.rules.length > 0 && (
          <>
            <Button icon={Download} onClick={save}>
              {isApplied ? "Download contract" : "Download last valid contract"}
            </Button>
            <ExportButton runs={rows.map(({ key }) => key)} />
          </>
        )
      }
    />
  );
}
