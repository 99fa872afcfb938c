import * as z from "zod/mini";
import { InputError } from "../base/input-error.ts";
import { plural, quoted } from "../base/text.ts";
import { type ModelAccess, ModelError, type ModelFailure } from "./client.ts";
import { openClient } from "./connect.ts";
import { endpoint, type ModelOptions, type ModelSettings, modelSettings } from "./settings.ts";
import { MIB, openTransport } from "./transport.ts";

/** `models` holds the names that the server listed, if it got that far. */
export type ConnectionReport = { sentence: string; models: string[] } & (
  | { ok: true }
  | { ok: false; failure: ModelFailure | "settings"; remedy: string }
);

const LONGEST_TEST_SECONDS = 10;

const LIST = z.union([
  z.object({ data: z.nullable(z.array(z.object({ id: z.string() }))) }),
  z.object({ models: z.array(z.object({ name: z.string() })) }),
]);

async function listModels(settings: ModelSettings, access: ModelAccess): Promise<string[]> {
  const url = endpoint(settings.baseUrl, settings.provider === "ollama" ? "/api/tags" : "/models");
  const send = openTransport(settings, access);
  const { data: list } = LIST.safeParse(await send({ url, mostBytes: 8 * MIB }));
  if (!list) {
    const problem = `The reply from ${url} is no list of models.`;
    throw new ModelError("malformed", problem, "Check the address and the kind of server.");
  }
  return "data" in list
    ? (list.data ?? []).map(({ id }) => id)
    : list.models.map(({ name }) => name.replace(/^models\//, ""));
}

/**
 * Says whether the server can be used, and if not, why. It spends no model call. With an empty
 * model name it only lists the models.
 */
export async function testConnection(
  options: ModelOptions,
  access: ModelAccess = {},
): Promise<ConnectionReport> {
  let models: string[] = [];
  try {
    const settings = modelSettings(options);
    settings.timeoutSeconds = Math.min(settings.timeoutSeconds, LONGEST_TEST_SECONDS);
    models = await listModels(settings, access);
    if (settings.provider === "ollama" && settings.model) await openClient(settings, access);
    return { ok: true, models, sentence: describeSuccess(settings, models) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const failure = error instanceof ModelError ? error.failure : "settings";
    const { problem, remedy } = error.details;
    return { ok: false, failure, models, sentence: problem, remedy };
  }
}

function describeSuccess({ provider, model }: ModelSettings, models: string[]): string {
  const listed = `Connected. The server lists ${plural(models.length, "model")}`;
  if (model === "") return `${listed}.`;
  if (provider === "ollama") return `Connected. ${quoted(model)} is installed on this machine.`;
  if (models.includes(model)) return `Connected. The server lists ${quoted(model)}.`;
  return `${listed}, but not ${quoted(model)}. It may still answer to that name.`;
}
