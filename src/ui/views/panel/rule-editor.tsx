import { FolderOpen, Play } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { isCustom, type PanelRule } from "../../../core/analyses/panel/custom/custom-rule.ts";
import { SCRIPT_LIMITS } from "../../../core/analyses/panel/custom/script-limits.ts";
import type { Rule, RuleKind } from "../../../core/analyses/panel/rules.ts";
import { plural } from "../../../core/base/text.ts";
import type { PanelSetup } from "../../../workers/tasks/panel.ts";
import { Button } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { SelectField } from "../../kit/fields.tsx";
import { dismissToast, showToast } from "../../state/activity.ts";
import { putBack } from "../../state/editing.ts";
import { saveRecords } from "../../state/persistence.ts";
import { type OfferedRule, offerRule, useRuleOffer } from "../../state/rule-offer.ts";
import { useWorkspace } from "../../state/workspace.ts";
import { RuleFields } from "./rule-fields.tsx";
import { JudgeFields } from "./rule-judge.tsx";
import "./rule-editor.css";

const FIRST_SCRIPT = `// A vote is { agentId, vote?, score, confidence? }.
function decide(votes) {
  if (votes.length === 0) return "no verdict";
  const answers = votes.map((v) => v.vote ?? v.score >= 0.5);
  const agreed = answers.every((a) => a === answers[0]);
  return agreed ? answers[0] : "escalate";
}
`;

interface ScriptFieldsProps {
  text: string;
  /** The results on the page come from exactly this text. */
  inUse: boolean;
  onType(text: string): void;
  onRun(): void;
}

function ScriptFields({ text, inUse, onType, onRun }: ScriptFieldsProps) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <div className="rule-wide">
      <textarea
        className="field rule-code"
        aria-label="JavaScript rule"
        rows={10}
        spellCheck={false}
        value={text}
        onChange={({ target }) => onType(target.value)}
        onKeyDown={({ key, ctrlKey, metaKey }) =>
          key === "Enter" && (ctrlKey || metaKey) && onRun()
        }
      />
      <div className="row row-wrap">
        <Button look="primary" icon={Play} title="Ctrl+Enter" onClick={onRun}>
          Run rule
        </Button>
        <Button icon={FolderOpen} onClick={() => picker.current?.click()}>
          Open a file
        </Button>
        {!inUse && <span className="faint">This code has not been run.</span>}
      </div>
      <input
        ref={picker}
        hidden
        type="file"
        accept=".js,.mjs,.cjs"
        onChange={({ target }) => {
          void offerRule(Array.from(target.files ?? [], (file) => ({ path: file.name, file })));
          target.value = "";
        }}
      />
      <p className="rule-prose faint">
        It runs in a sandbox with no network, storage or clock, {SCRIPT_LIMITS.seconds} seconds for
        a verdict and {SCRIPT_LIMITS.memoryMiB} MiB of memory.
      </p>
    </div>
  );
}

/** Controls and direction marks can make code read as other than it runs. */
function spelledOut(source: string): string {
  return source.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}

function RuleConsent({ offer, onAgree }: { offer: OfferedRule; onAgree(): void }) {
  const lines = offer.source.trimEnd().split("\n").length;
  return (
    <Dialog
      title="Run this file as the rule?"
      submitLabel="Run this rule"
      onSubmit={onAgree}
      onClose={() => useRuleOffer.setState({ offer: undefined })}
    >
      <p className="rule-prose">
        <strong>{offer.path}</strong> ({plural(lines, "line")}) has not been run. It would see the
        votes and decide every verdict. It cannot reach the network, your files or this page.
      </p>
      <textarea
        className="field rule-code"
        aria-label="The file's code"
        readOnly
        rows={Math.min(18, lines + 2)}
        value={spelledOut(offer.source)}
      />
    </Dialog>
  );
}

const DRAFT_ID = "panel-rule";

const KINDS: readonly { id: PanelRule["kind"]; title: string; meaning: string }[] = [
  { id: "majority", title: "Majority", meaning: "The answer with the most votes wins." },
  {
    id: "weighted",
    title: "Weighted vote",
    meaning: "Each vote counts for its agent's weight, times its confidence.",
  },
  { id: "veto", title: "Veto", meaning: "One vetoing vote decides. Otherwise the majority does." },
  {
    id: "noisy-or",
    title: "Noisy-OR",
    meaning: "Scores are independent chances, combined into the chance that at least one holds.",
  },
  { id: "mean", title: "Mean score", meaning: "The mean score meets the thresholds." },
  { id: "max", title: "Highest score", meaning: "The highest score meets the thresholds." },
  { id: "script", title: "Your JavaScript", meaning: "Your decide function gives the verdict." },
  { id: "judge", title: "Model judge", meaning: "A model reads the votes and gives the verdict." },
];

interface RuleEditorProps {
  /** The rule in use. */
  rule: PanelRule;
  /** What each built-in kind starts from: `defaultRule(kind, panel)`. */
  defaults: Readonly<Record<RuleKind, Rule>>;
  votes: Omit<PanelSetup, "rule">;
  agents: readonly string[];
  /** `answersOf(panel)`. */
  answers: readonly string[];
  /** Some agent gives scores instead of votes. */
  hasScores: boolean;
  /**
   * A built-in rule comes with each edit. A custom one comes only when the user asks for it to run,
   * which is the consent: hold it in memory, and never take one from a link.
   */
  onChange(rule: PanelRule): void;
}

/** Keep it mounted while a rule runs or fails. It also asks about a rule file that was dropped. */
export function RuleEditor({ rule, defaults, votes, onChange, ...panel }: RuleEditorProps) {
  const [preparing, setPreparing] = useState<"script" | "judge">();
  const kind = preparing ?? rule.kind;
  const stored = useWorkspace(({ drafts }) => drafts.find(({ id }) => id === DRAFT_ID)?.text);
  const text = stored ?? FIRST_SCRIPT;
  const keep = (typed: string) => void saveRecords({ drafts: [{ id: DRAFT_ID, text: typed }] });
  const offer = useRuleOffer((state) => state.offer);
  useEffect(() => {
    useRuleOffer.setState({ editorIsOpen: true });
    // The toast that says where to review a waiting file has done its job.
    dismissToast(useRuleOffer.getState().hint);
    return () => useRuleOffer.setState({ editorIsOpen: false });
  }, []);

  const use = (next: PanelRule) => {
    setPreparing(undefined);
    onChange(next);
  };
  const choose = (id: string) => {
    const chosen = KINDS.find((each) => each.id === id)?.id ?? kind;
    if (chosen === "script" || chosen === "judge") setPreparing(chosen);
    else use(chosen === rule.kind ? rule : defaults[chosen]);
  };
  const inUse = KINDS.find(({ id }) => id === rule.kind);
  return (
    <div className="rule-editor">
      <div className="rule-wide rule-kind">
        <SelectField title="Rule" value={kind} choices={KINDS} onChange={choose} />
        <p className="rule-prose faint">
          {KINDS.find(({ id }) => id === kind)?.meaning}
          {kind !== rule.kind && ` Until you run it, the results are those of “${inUse?.title}”.`}
        </p>
      </div>
      {kind === "script" && (
        <ScriptFields
          text={text}
          inUse={rule.kind === "script" && rule.source === text}
          onType={keep}
          onRun={() => use({ kind: "script", source: text })}
        />
      )}
      {kind === "judge" && (
        <JudgeFields
          asked={rule.kind === "judge" ? rule : undefined}
          answers={panel.answers}
          votes={votes}
          onAsk={use}
        />
      )}
      {!preparing && !isCustom(rule) && <RuleFields {...panel} rule={rule} onChange={use} />}
      {offer && (
        <RuleConsent
          offer={offer}
          onAgree={() => {
            keep(offer.source);
            use({ kind: "script", source: offer.source });
            if (stored === undefined || stored === offer.source) return;
            const undo = () => putBack({ drafts: [{ id: DRAFT_ID, text: stored }] });
            showToast({ message: "Replaced the code in the editor.", undo });
          }}
        />
      )}
    </div>
  );
}
