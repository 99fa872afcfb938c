import type { AnswerMeaning } from "../../../core/audit/annotate/answers.ts";
import type { ToolClassification } from "../../../core/audit/annotate/tool-roles.ts";
import type { ToolRole } from "../../../core/model/run.ts";
import { Select } from "../../kit/fields.tsx";
import { Table } from "../../kit/table.tsx";

const ROLES: readonly ToolRole[] = ["read", "write", "handoff"];

const DECIDERS: Record<ToolClassification["decidedBy"], string> = {
  annotation: "From the trace",
  heuristic: "Heuristic",
  user: "Your choice",
};

export const MEANINGS: Record<AnswerMeaning["ending"], string> = {
  accepted: "accepted",
  refused: "refused",
  unclear: "unknown",
  lost: "doubtful",
};

export interface ToolRolesProps {
  tools: readonly ToolClassification[];
  /** Without it the roles cannot be changed. */
  onToolRole?(tool: string, role: ToolRole | undefined): void;
  onForgetAnswer?(answer: AnswerMeaning): void;
}

function Answers({
  tool,
  onForgetAnswer,
}: { tool: ToolClassification } & Pick<ToolRolesProps, "onForgetAnswer">) {
  return tool.answers?.map((answer) => (
    <p key={answer.signature + answer.by} className="prose">
      {answer.example ? (
        <>
          Like <code>{answer.example}</code>
        </>
      ) : answer.by === "user" ? (
        "One kind"
      ) : answer.ending === "lost" ? (
        "A rare kind"
      ) : (
        "The usual kind"
      )}
      : {MEANINGS[answer.ending]},{" "}
      {answer.by === "user" ? "as you set it" : "judging by the other runs"}.{" "}
      {answer.by === "user" && onForgetAnswer && (
        <button type="button" className="link" onClick={() => onForgetAnswer(answer)}>
          Forget
        </button>
      )}
    </p>
  ));
}

export function ToolRolesTable({ tools, onToolRole, onForgetAnswer }: ToolRolesProps) {
  if (tools.length === 0) return null;
  return (
    <section className="stack">
      <h2>What each tool does</h2>
      <p className="faint">
        Only writes count as wrong calls.
        {onToolRole && " Correct a role, and every run with that tool is checked again."}
      </p>
      <Table
        label="Tool roles"
        className="tool-roles"
        rows={tools}
        rowKey={({ tool }) => tool}
        columns={[
          { header: "Tool", cell: ({ tool }) => <code>{tool}</code> },
          {
            header: "Role",
            cell: ({ tool, role }) =>
              onToolRole ? (
                <Select
                  label={`Role of ${tool}`}
                  value={role}
                  choices={ROLES}
                  onChange={(chosen) => onToolRole(tool, chosen)}
                />
              ) : (
                role
              ),
          },
          {
            header: "How we know",
            cell: ({ tool, decidedBy, reason }) => (
              <>
                {DECIDERS[decidedBy]}.{" "}
                {decidedBy === "heuristic" && <span className="faint">{reason}</span>}
                {decidedBy === "user" && onToolRole && (
                  <button
                    type="button"
                    className="link"
                    onClick={() => onToolRole(tool, undefined)}
                  >
                    Reset
                  </button>
                )}
              </>
            ),
          },
          ...(tools.some(({ answers }) => answers?.length)
            ? [
                {
                  header: "What its answers mean",
                  cell: (tool: ToolClassification) => <Answers {...{ tool, onForgetAnswer }} />,
                },
              ]
            : []),
        ]}
      />
    </section>
  );
}
