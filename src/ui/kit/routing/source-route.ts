import type { DocumentKind } from "../../../core/formats/documents.ts";
import type { Route } from "./route.ts";

/** The view that shows what a source holds. */
export function routeOfSource(
  id: string,
  listing?: { reading: { document?: DocumentKind } },
): Route {
  const document = listing?.reading.document;
  if (document === "packet") return { view: "packet", source: id, filter: {} };
  if (document === "attribution" || document === "answers") return { view: "analysis", id };
  if (document === "decisions") return { view: "decisions", source: id };
  if (document === "hypotheses") return { view: "board", id };
  if (document === "state") return { view: "state" };
  if (document === "votes") return { view: "panel", source: id };
  return document ? { view: "sources" } : { view: "runs", filter: { source: id } };
}
