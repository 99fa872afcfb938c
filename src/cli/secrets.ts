import { Option } from "commander";
import type { Investigation } from "../core/investigation/investigation.ts";
import {
  type ExactReason,
  placeholdersIn,
  secretsRemoved,
} from "../core/investigation/redaction/outgoing.ts";
import type { RedactionChoices } from "../core/investigation/redaction/redaction.ts";
import { SecretFilter, type Sighting } from "../core/investigation/redaction/secrets.ts";

type Content = Iterable<string> | Uint8Array;

/** What a file may hold. Only this module makes one, so no command can skip the choice. */
class Outgoing {
  readonly #content: Content;

  constructor(content: Content) {
    this.#content = content;
  }

  get content(): Content {
    return this.#content;
  }
}

export type { Outgoing };

/** The running command's filter. There is none with --keep-secrets. */
let filter: SecretFilter | undefined;
let removedFromReports = 0;
const placeholders = new Set<string>();

export function keepSecretsOption(): Option {
  return new Option("--keep-secrets", "leave keys, tokens and passwords in the output");
}

export function startFiltering({ keepSecrets }: { keepSecrets?: boolean }): void {
  filter = keepSecrets ? undefined : new SecretFilter();
  removedFromReports = 0;
  placeholders.clear();
}

/** A sentence may quote a secret cut short or without its name, so readers pass their input here. */
export function learnSecrets(input: unknown): void {
  filter?.learn(input);
}

export function isFiltering(): boolean {
  return filter !== undefined;
}

/** As `learnSecrets`, for what `secretsIn` has found already. */
export function learnSightings(sightings: readonly Sighting[]): void {
  filter?.add(sightings);
}

/** JSON text stays JSON. */
export function withoutSecrets<Value>(value: Value): Value {
  return filter ? filter.clean(value) : value;
}

/** Data may lose a secret that its text would not have shown, so the written text is counted. */
export function counted(text: string): string {
  for (const placeholder of placeholdersIn(text)) placeholders.add(placeholder);
  return text;
}

/** Cleans the data and not the text, so that no markup can be taken for a secret. */
export function cleaned<Data>(data: Data, render: (data: Data) => string): Outgoing {
  return new Outgoing(counted(render(withoutSecrets(data))));
}

export function exact(_reason: ExactReason, content: string | Uint8Array): Outgoing {
  return new Outgoing(content);
}

/** A single-file report. `also` names what to remove besides secrets. Throws `InputError`. */
export async function reportFile(
  whole: Investigation,
  also?: Omit<RedactionChoices, "secrets">,
  behind?: unknown[],
) {
  const { redact } = await import("../core/investigation/redaction/redact.ts");
  const { renderer } = await import("../report/render-report.tsx");
  const choices = { emails: false, fields: [], texts: [], ...also, secrets: filter !== undefined };
  const { investigation, unmatched } = redact(whole, choices, renderer, behind);
  removedFromReports += investigation.redaction?.removed.secret ?? 0;
  return { content: new Outgoing(renderer.render(investigation)), investigation, unmatched };
}

export function removalNote(): string | undefined {
  const removed = Math.min(filter?.removed ?? 0, placeholders.size);
  const places = [
    removedFromReports > 0 && `${secretsRemoved(removedFromReports)} from the report.`,
    removed > 0 && `${secretsRemoved(removed)} from the output.`,
  ].filter(Boolean);
  return places.length > 0 ? `${places.join(" ")} --keep-secrets turns this off.` : undefined;
}
