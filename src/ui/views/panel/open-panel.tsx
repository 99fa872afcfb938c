import { Download, Merge, TriangleAlert } from "lucide-react";
import { groupBy } from "../../../core/base/group-by.ts";
import { quoted, someInWords } from "../../../core/base/text.ts";
import { suggestedMerges, withMerges } from "../../../core/formats/tables/spellings.ts";
import type { MappedPanel, Mapping } from "../../../core/formats/tables/vote-table.ts";
import { Button } from "../../kit/button.tsx";
import "./mapping.css";
import { type ReactNode, useEffect, useMemo } from "react";
import { type PanelFindings, panelAnalysis } from "../../../core/analyses/panel/analysis.ts";
import { isCustom } from "../../../core/analyses/panel/custom/custom-rule.ts";
import { sha256Hex } from "../../../core/base/digest.ts";
import type { Problem } from "../../../core/base/input-error.ts";
import type { Basis } from "../../../core/model/basis.ts";
import type { StoredSource } from "../../../storage/database.ts";
import type { PanelSetup } from "../../../workers/tasks/panel.ts";
import { downloadCleaned } from "../../kit/download.ts";
import { fileName } from "../../kit/format.ts";
import { ProblemList } from "../../kit/problem-list.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { removeRecords, saveRecords } from "../../state/persistence.ts";
import { useRuleOffer } from "../../state/rule-offer.ts";
import { useWorkspace } from "../../state/workspace.ts";
import { SaveButton } from "../export/export-button.tsx";
import { PinAnswer } from "../pins/pin-answer.tsx";
import { AgentSwitches } from "./agent-switches.tsx";
import { CaseInspector } from "./case-inspector.tsx";
import { CHANGED } from "./case-rows.ts";
import { MappingStep } from "./mapping-step.tsx";
import { panelMarkdown } from "./panel-markdown.ts";
import { controlsOf, keeping, PanelTabs, ResultTab, tabRoute } from "./panel-tabs.tsx";
import { PanelWarnings, warningsOf } from "./panel-view.tsx";
import { RuleEditor } from "./rule-editor.tsx";
import { useCase, usePanelFindings, useSubPanel, useVoteTable } from "./use-panel.ts";
import { ruleToText, usePanelRule } from "./use-panel-rule.ts";
import "./panel-page.css";

interface MappingWarningsProps {
  mapping: Mapping;
  mapped: Pick<MappedPanel, "spellings" | "warnings">;
  onChange(mapping: Mapping): void;
}

/** What in the table may make the answer wrong, with the likely merges one click away. */
function MappingWarnings({ mapping, mapped, onChange }: MappingWarningsProps) {
  if (mapped.warnings.length === 0) return null;
  const merges = suggestedMerges(mapped.spellings);
  const offers = Array.from(
    groupBy(merges, ([, to]) => to),
    ([to, group]) =>
      `${someInWords(
        group.map(([from]) => quoted(from)),
        6,
      )} as ${quoted(to)}`,
  );
  return (
    <div className="mapping-warnings" data-tone="caution" role="note" aria-label="About the table">
      <TriangleAlert aria-hidden size={14} />
      <div className="stack">
        {mapped.warnings.map((warning, index) => (
          <div key={warning} className="row row-wrap">
            <p>{warning}</p>
            {index === 0 && merges.length > 0 && (
              <Button icon={Merge} onClick={() => onChange(withMerges(mapping, merges))}>
                Read {offers.join("; ")}
              </Button>
            )}
          </div>
        ))}
      </div>
    </div>
  );
}

interface PanelActionsProps {
  name: string;
  setup: PanelSetup;
  findings: PanelFindings;
  /** It names the rule, even the default one. */
  route: Route<"panel">;
  disabled: boolean;
}

function resultOf({ name, setup: { source, mapping, rule }, findings, route }: PanelActionsProps) {
  const settings = JSON.stringify([mapping, rule, findings.switched?.off]);
  const id = `panel:${source.id}:${sha256Hex(settings).slice(0, 8)}`;
  const setup = { mapping, script: rule.kind === "script" ? rule.source : undefined };
  // A link must not spend calls, so a judge's panel has none.
  const href = rule.kind === "judge" ? undefined : hrefOf({ ...route, saved: id });
  return panelAnalysis.result(
    { source: source.id, name, findings: { ...findings, setup } },
    { id, href },
  );
}

function PanelActions(props: PanelActionsProps) {
  const { name, findings, disabled } = props;
  const saveMarkdown = () =>
    downloadCleaned("panel.md", { name, findings }, (it) => panelMarkdown(it.name, it.findings));
  return (
    <>
      <Button icon={Download} disabled={disabled} onClick={saveMarkdown}>
        Markdown
      </Button>
      <SaveButton answer={disabled ? undefined : () => resultOf(props)} />
    </>
  );
}

const VERSION = 1;

/** The mapping that the user chose for a source. Setting none goes back to the guess. */
function useMappingDraft(
  sourceId: string,
): [Mapping | undefined, (mapping: Mapping | undefined) => void] {
  const id = `${sourceId}/mapping`;
  const text = useWorkspace(({ drafts }) => drafts.find((draft) => draft.id === id)?.text);
  const mapping = useMemo(() => {
    const stored: { version: number; mapping: Mapping } | undefined = text && JSON.parse(text);
    return stored?.version === VERSION ? stored.mapping : undefined;
  }, [text]);
  const setMapping = (mapping: Mapping | undefined) => {
    const drafts = [{ id, text: JSON.stringify({ version: VERSION, mapping }) }];
    void (mapping ? saveRecords({ drafts }) : removeRecords({ drafts }));
  };
  return [mapping, setMapping];
}

const UNREADABLE_RULE = {
  problem: "The rule in this address cannot be read, so the default is used.",
  remedy: "Choose one under Rule.",
};

function Trouble({ problem }: { problem?: Problem }) {
  if (!problem) return null;
  return (
    <div className="card panel-trouble" role="alert">
      <ProblemList problems={[problem]} />
    </div>
  );
}

interface OpenCaseProps {
  setup: PanelSetup;
  route: Route<"panel">;
  index: number;
  pinOf(title: string, sentence: string, basis: Basis): ReactNode;
}

function OpenCase({ setup, route, index, pinOf }: OpenCaseProps) {
  const { outcome, isStale } = useCase(setup, index);
  return (
    <CaseInspector
      found={outcome?.value}
      pin={(title, sentence) => !isStale && pinOf(title, sentence, "deduced")}
      onClose={() => navigate({ ...route, case: undefined })}
    >
      {outcome?.problem ? (
        <Trouble problem={outcome.problem} />
      ) : (
        <p className="faint">{isStale ? "Deciding…" : "The panel has no such case."}</p>
      )}
    </CaseInspector>
  );
}

/** The columns of the saved analysis that the address names, until the user changes them. */
function useMapping(source: string, route: Route<"panel">) {
  const [draft, setDraft] = useMappingDraft(source);
  const saved = useWorkspace(({ analyses }) => analyses.find(({ id }) => id === route.saved));
  const setup = saved?.kind === "panel" ? saved.data.setup : undefined;
  const [path, script] = [saved?.title, setup?.script];
  useEffect(() => {
    if (path && script) useRuleOffer.setState({ offer: { path, source: script } });
  }, [path, script]);
  const choose = (mapping: Mapping | undefined) => {
    setDraft(mapping);
    if (setup) navigate({ ...route, saved: undefined }, { replace: true });
  };
  return [setup?.mapping ?? draft, choose] as const;
}

export function OpenPanel({ stored, route }: { stored: StoredSource; route: Route<"panel"> }) {
  const { id, file, path } = stored;
  const source = useMemo(() => ({ id, file }), [id, file]);
  const [chosenMapping, chooseMapping] = useMapping(id, route);
  const reading = useVoteTable(source, chosenMapping);
  const read = reading.outcome?.value;
  const facts = read?.facts.value;
  const { rule, choose: chooseRule, isUnreadable } = usePanelRule(id, route, facts, read?.mapping);
  const setup = useMemo(
    () => read && rule && { source, mapping: read.mapping, rule },
    [source, read, rule],
  );
  const analysing = usePanelFindings(setup, facts?.agents.length ?? 0);
  const { value: found, setup: analysed } = analysing.outcome ?? {};
  const agents = found?.grid.agents ?? [];
  const controls = controlsOf(route, agents, found?.findings.analysis.altered);
  const isSwitched = controls.kept.length < agents.length;
  const isStale = reading.isStale || analysing.isStale;
  const switching = useSubPanel(analysed, isSwitched ? controls.kept : undefined);
  const switched = switching.outcome?.setup === analysed ? switching.outcome : undefined;

  // The editor asks about a dropped rule file, and cannot do so while it is hidden.
  const isOffered = useRuleOffer(({ offer }) => offer !== undefined);
  const tab = read && !facts ? "columns" : isOffered ? "rule" : (route.tab ?? "agents");
  const problem = reading.outcome?.problem ?? read?.facts.problem ?? analysing.outcome?.problem;
  const stopped = [reading, analysing].find(({ wasStopped }) => wasStopped);
  const name = fileName(path);
  const score = switched?.value?.score;
  const inUse = analysed?.rule;
  const ruleText =
    facts && inUse && !isCustom(inUse) ? ruleToText(inUse, facts.defaults) : undefined;
  const named = { ...route, rule: ruleText };
  const pinOf = (title: string, sentence: string, basis: Basis) =>
    !isStale && (
      <PinAnswer
        source={stored}
        answer={{
          title,
          sentence: `${sentence} ${found?.findings.rule}`,
          basis,
          href: hrefOf(named),
        }}
      />
    );

  return (
    <div className={route.case && found ? "view-layout" : "panel-layout"}>
      <div className="view panel-page">
        <header className="view-header">
          <div className="row view-title">
            <h1 className="truncate" title={path}>
              {name}
            </h1>
            <span className="push-right" />
            {found && analysed && facts && (
              <PanelActions
                route={named}
                name={name}
                setup={analysed}
                findings={{
                  ...found.findings,
                  warnings: [...(facts?.mapped.warnings ?? []), ...found.findings.warnings],
                  switched: score && {
                    off: agents.filter((it) => !controls.kept.includes(it)),
                    score,
                  },
                }}
                disabled={isStale || (isSwitched && switching.isStale)}
              />
            )}
          </div>
          {read && facts && (
            <MappingWarnings
              mapping={read.mapping}
              mapped={facts.mapped}
              onChange={chooseMapping}
            />
          )}
          <Trouble problem={problem ?? (isUnreadable ? UNREADABLE_RULE : undefined)} />
          {stopped && (
            <p className="answer">
              The analysis was stopped.{" "}
              <button type="button" className="link" onClick={stopped.retry}>
                Run it again
              </button>
            </p>
          )}
          {!(found || problem || stopped) && <output className="faint">Counting the votes…</output>}
          {found && (
            <div className="stack" data-stale={isStale}>
              <p className="answer">{found.findings.analysis.sentence}</p>
              <PanelWarnings sentences={warningsOf(found.findings)} />
              <div className="row row-wrap">
                <p className="faint">{found.findings.rule}</p>
                {pinOf(`Panel of ${name}`, found.findings.analysis.sentence, "estimated")}
              </div>
            </div>
          )}
        </header>
        {read && (
          <div className="panel-bar">
            <PanelTabs route={route} current={tab} />
            {found && (
              <AgentSwitches
                analysis={found.findings.analysis}
                controls={controls}
                score={score}
                problem={switched?.problem}
                isStale={isStale || (isSwitched && switching.isStale)}
                changedHref={hrefOf(tabRoute(route, "cases", CHANGED))}
                onKeep={(kept) => navigate(keeping(route, agents, kept))}
              />
            )}
          </div>
        )}
        <div className="panel-body">
          {found && (
            <div className="sections" data-stale={isStale}>
              <ResultTab {...{ ...found, route, tab, controls }} switched={switched?.value} />
            </div>
          )}
          {facts && setup && (
            <div hidden={tab !== "rule"}>
              <RuleEditor
                rule={setup.rule}
                votes={setup}
                defaults={facts.defaults}
                agents={facts.agents}
                answers={facts.answers}
                hasScores={facts.hasScores}
                onChange={chooseRule}
              />
            </div>
          )}
          {read && tab === "columns" && (
            <MappingStep
              table={read.table}
              mapping={chosenMapping ?? read.mapping}
              mapped={facts?.mapped}
              onChange={chooseMapping}
            />
          )}
        </div>
      </div>
      {route.case && found && analysed && (
        <OpenCase setup={analysed} route={route} index={route.case - 1} pinOf={pinOf} />
      )}
    </div>
  );
}
