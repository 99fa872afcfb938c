import { packedScript, scriptHash, styles } from "virtual:report-viewer";
import { sha256 } from "@noble/hashes/sha2.js";
import { gunzipSync, strFromU8, strToU8 } from "fflate";
import type { ReactNode } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { DATA_ELEMENT_ID, packInvestigation } from "../core/investigation/embedded-data.ts";
import type { Investigation, ReportRenderer } from "../core/investigation/investigation.ts";
import { AnalysisSection } from "./analysis-section.tsx";
import { ReportDocument } from "./report-document.tsx";

const VIEWER_ELEMENT_ID = "inquest-viewer";

/** Unpacks the viewer. The policy lets it run only if it has the hash that it was built with. */
const LOADER = `
const packed = atob(document.getElementById("${VIEWER_ELEMENT_ID}").textContent);
const bytes = new Blob([Uint8Array.from(packed, (unit) => unit.charCodeAt(0))]).stream();
new Response(bytes.pipeThrough(new DecompressionStream("gzip"))).text().then((text) => {
  document.body.append(Object.assign(document.createElement("script"), { text }));
});
`;

/** Our two scripts may run, and nothing may be fetched. */
function contentPolicy(): string {
  const loaderHash = btoa(strFromU8(sha256(strToU8(LOADER)), true));
  return [
    "default-src 'none'",
    `script-src 'sha256-${loaderHash}' 'sha256-${scriptHash}'`,
    "style-src 'unsafe-inline'",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

/** The whole report: a document that reads without scripts, its data, and the viewer. */
function* renderReport(investigation: Investigation): Generator<string> {
  yield `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${contentPolicy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${renderToStaticMarkup(<title>{investigation.title}</title>)}
<style>${styles}</style>
</head>
<body>
<div id="viewer"></div>
${renderToStaticMarkup(<ReportDocument investigation={investigation} />)}
<script type="application/gzip" id="${DATA_ELEMENT_ID}">`;
  yield* packInvestigation(investigation);
  yield `</script>
<script type="application/gzip" id="${VIEWER_ELEMENT_ID}">${packedScript}</script>
<script>${LOADER}</script>
</body>
</html>
`;
}

let viewerWords: Set<string> | undefined;

/** The viewer's own script says which names and codes it depends on, and every report holds it. */
function ownWords(): Set<string> {
  viewerWords ??= new Set(
    strFromU8(gunzipSync(strToU8(atob(packedScript), true))).match(/\b[A-Za-z][A-Za-z_]+\b/g),
  );
  return viewerWords;
}

function markupOf(view: ReactNode): string | undefined {
  try {
    return renderToStaticMarkup(view);
  } catch {
    return undefined;
  }
}

export const renderer: ReportRenderer = {
  render: renderReport,
  ownWords,
  canDraw: (analysis) => markupOf(<AnalysisSection analysis={analysis} />) !== undefined,
  shows(page, investigation) {
    const drawn = markupOf(<ReportDocument investigation={investigation} />);
    return drawn !== undefined && page.replaceAll("\r", "").includes(drawn.replaceAll("\r", ""));
  },
};
