import { Plus } from "lucide-react";
import { useCallback, useState } from "react";
import type { Proposal } from "../../../core/audit/contracts/mine.ts";
import { withSuggestion } from "../../../core/audit/contracts/suggest-sources.ts";
import { LIMITS } from "../../../core/base/limits.ts";
import { stateWorker } from "../../../workers/pools.ts";
import { Button, IconButton } from "../../kit/button.tsx";
import { useTask } from "../../kit/use-task.ts";
import { replaceContract, useContract } from "../../state/contract.ts";
import { storedRuns, useRuns } from "../../state/selectors.ts";
import { currentSettings } from "../../state/settings.ts";
import { ProposalCard } from "./proposal-card.tsx";

/** Rules that nearly all runs follow, best first. */
export function MinedRules() {
  const contract = useContract();
  const runs = useRuns();
  const [asked, setAsked] = useState<string[]>();
  const mine = useCallback(
    (signal: AbortSignal) =>
      stateWorker.run((worker) => worker.mine(storedRuns(asked ?? []), currentSettings()), signal),
    [asked],
  );
  const { value: mined, error } = useTask(asked && mine);
  if (runs.length < 2) return null;
  const add = ({ rule, sentence }: Proposal) =>
    replaceContract(withSuggestion(contract, { sentence, rules: [rule] }), "Added 1 rule.");
  const offered = mined?.filter(
    ({ rule }) => !contract.rules.some(({ title }) => title === rule.title),
  );
  return (
    <section className="stack" aria-label="Rules that nearly all runs follow">
      <h2 className="eyebrow">Rules that nearly all runs follow</h2>
      {!asked && (
        <Button onClick={() => setAsked(runs.slice(0, LIMITS.minedRuns).map(({ key }) => key))}>
          Suggest rules from the runs
        </Button>
      )}
      {asked && !offered && (
        <p className="faint">{error?.message ?? "Trying rules on the runs…"}</p>
      )}
      {offered?.length === 0 && (
        <p className="faint">
          No further rule holds in at least four runs, and in four of every five.
        </p>
      )}
      {offered?.map((proposal) => (
        <ProposalCard
          key={proposal.rule.id}
          proposal={proposal}
          folded
          actions={
            <IconButton
              icon={Plus}
              label={`Add ${proposal.rule.id}`}
              onClick={() => add(proposal)}
            />
          }
        />
      ))}
    </section>
  );
}
