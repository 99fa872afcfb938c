import { KeyRound } from "lucide-react";
import type { KeyFileUse, PacketSummary } from "../../../core/analyses/packet/packet-record.ts";
import type { RequirementFilter } from "../../../core/analyses/packet/requirement-query.ts";
import { plural } from "../../../core/base/text.ts";
import { Breakdown } from "../../kit/breakdown.tsx";
import { fileName } from "../../kit/format.ts";
import { RECEIPT_MARKS, SIGNATURE_MARKS, STATUS_MARKS } from "./packet-marks.ts";

function describeKeyFile({ path, ids, count }: KeyFileUse): string {
  const more = count > ids.length ? ` and ${plural(count - ids.length, "other")}` : "";
  return `${ids.join(", ") || "no key"}${more} (${fileName(path)})`;
}

function KeysInUse({ summary }: { summary: PacketSummary }) {
  const { keyFiles, signature, requiresSignatures } = summary;
  const signed = signature.invalid + signature.unverified + signature.verified;
  if (signed === 0 && !requiresSignatures) return null;
  return (
    <p className="faint keys-in-use">
      <KeyRound aria-hidden size={13} />
      <span>
        {requiresSignatures && "This packet requires signatures. "}
        {keyFiles.length > 0
          ? `Keys in use: ${keyFiles.map(describeKeyFile).join("; ")}. `
          : "No keys are in use: signatures are checked once a file of public keys is added. "}
        <strong>A signature does not prove a value:</strong> it shows which key signed a readback,
        not that the readback was right.
      </span>
    </p>
  );
}

interface PacketOverviewProps {
  summary: PacketSummary;
  filter: RequirementFilter;
  onFilter(change: RequirementFilter): void;
}

/** The counts behind the opening sentence. Each one is also a filter. */
export function PacketOverview({ summary, ...filtering }: PacketOverviewProps) {
  const { status, receipt, signature } = summary;
  return (
    <>
      <div className="packet-overview">
        <Breakdown
          field="status"
          question="Did it really work?"
          counts={status}
          marks={STATUS_MARKS}
          {...filtering}
        />
        <Breakdown
          field="receipt"
          question="What the action said"
          counts={receipt}
          marks={RECEIPT_MARKS}
          {...filtering}
        />
        <Breakdown
          field="signature"
          question="On the readback"
          counts={signature}
          marks={SIGNATURE_MARKS}
          {...filtering}
        />
      </div>
      <KeysInUse summary={summary} />
    </>
  );
}
