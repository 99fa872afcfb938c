import { create } from "zustand";
import type { RunKey } from "../../core/model/run-key.ts";
import { ALL_RUNS, type Route } from "../kit/routing/route.ts";

/** A list of runs that an open run leads back to and through. */
export interface RunList {
  route: Route<"runs" | "review" | "analysis">;
  rows: readonly { key: RunKey }[];
}

/** The run list as the user left it. A review is kept in its order, which a new mark would change. */
export const useListRoute = create<{ route: Route<"runs">; review?: RunList }>(() => ({
  route: ALL_RUNS,
}));

export function rememberListRoute(route: Route<"runs">): void {
  useListRoute.setState({ route }, true);
}

export function rememberReview(review: RunList): void {
  useListRoute.setState({ review });
}
