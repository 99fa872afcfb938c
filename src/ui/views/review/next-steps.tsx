import { ListChecks } from "lucide-react";
import { useEffect } from "react";
import { sampleOf } from "../../../core/analyses/ask/count.ts";
import type { AnalysisResult } from "../../../core/analyses/registry.ts";
import { withSuggestion } from "../../../core/audit/contracts/suggest-sources.ts";
import { CHECKS, type Check } from "../../../core/audit/runs/marks.ts";
import { Button } from "../../kit/button.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { replaceContract, useContract } from "../../state/contract.ts";
import { rememberReview } from "../../state/list-route.ts";

export function NextSteps({
  route,
  saved,
}: {
  route: Route<"review" | "analysis">;
  saved: AnalysisResult<"ask">;
}) {
  const { id, data } = saved;
  const { question } = data;
  const contract = useContract();
  const sample = sampleOf(data);
  const left = sample.filter(({ check }) => !check);
  const [next] = left;
  useEffect(() => rememberReview({ route, rows: sampleOf(data) }), [route, data]);
  const addRule = (expect: Check) => {
    const rules = [{ id: "question", ask: { question, expect } }];
    const message = "Added the rule. It fails no run until you switch that on under Contract.";
    replaceContract(withSuggestion(contract, { sentence: "", rules }), message);
  };
  return (
    <div className="row row-wrap">
      {next && (
        <Button
          icon={ListChecks}
          onClick={() => navigate({ view: "run", run: next.key, asked: id })}
        >
          Check the random sample ({left.length} left)
        </Button>
      )}
      <a className="button" href={hrefOf({ view: "runs", filter: { answer: `yes:${question}` } })}>
        List the runs with a yes
      </a>
      {!contract.rules.some(({ ask }) => ask?.question === question) &&
        CHECKS.map((expect) => (
          <Button key={expect} look="quiet" onClick={() => addRule(expect)}>
            Save as a rule: must be {expect}
          </Button>
        ))}
    </div>
  );
}
