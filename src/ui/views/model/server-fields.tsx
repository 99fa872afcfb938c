import { useEffect, useState } from "react";
import { numberIn } from "../../../core/base/text.ts";
import { makerOf, recordedName } from "../../../core/llm/model-names.ts";
import { PROVIDERS, SERVICES } from "../../../core/llm/settings.ts";
import { Button } from "../../kit/button.tsx";
import { SelectField } from "../../kit/fields.tsx";
import type { Server } from "../../state/journals.ts";
import { useModelSetup } from "../../state/model-setup.ts";
import { OptionalNumber } from "./optional-number.tsx";
import { ServerForm } from "./server-form.tsx";

type Query = Readonly<Record<string, string | undefined>>;

type AskedModel = Server & { temperature?: number; maxTokens?: number };

export const SERVERS = PROVIDERS.map((id) => ({ id, title: SERVICES[id].title }));

const TEMPERATURES = { min: 0, max: 2, step: 0.1 };
const TOKENS = { min: 1, max: 1_000_000, step: 1 };

/** The model that a link names. Its address or name may be empty. */
export function askedModel(query: Query): AskedModel {
  return {
    provider: PROVIDERS.find((id) => id === query.provider) ?? "ollama",
    baseUrl: query.server ?? "",
    model: query.model ?? "",
    temperature: numberIn(query.temperature ?? "", TEMPERATURES),
    maxTokens: numberIn(query.tokens ?? "", TOKENS),
  };
}

interface ServerFieldsProps {
  model: AskedModel;
  /** The model that made the run. */
  recorded?: string;
  /** What an empty temperature or token limit stands for. */
  unset?: string;
  onChoose(changes: Query, how?: { replace: boolean }): void;
  onForget(): void;
}

export function ServerFields(props: ServerFieldsProps) {
  const { model, recorded, unset = "As recorded", onChoose, onForget } = props;
  const last = useModelSetup(({ server }) => server?.provider);
  const [hasChosen, setChosen] = useState(false);
  const followsLast = !hasChosen && !model.baseUrl && !model.model && model.provider === "ollama";
  useEffect(() => {
    if (followsLast && last && last !== model.provider)
      onChoose({ provider: last }, { replace: true });
  });
  const maker = recorded ? makerOf(recorded) : undefined;
  const original = maker && recordedName(maker, recorded);
  return (
    <>
      {maker && original !== model.model && (
        <Button
          onClick={() =>
            onChoose({
              provider: maker,
              server: (maker === model.provider && model.baseUrl) || SERVICES[maker].address,
              model: original,
            })
          }
        >
          Use the model that made the run
        </Button>
      )}
      <SelectField
        title="Server"
        value={model.provider}
        choices={SERVERS}
        onChange={(provider) => {
          setChosen(true);
          onChoose({ provider, server: undefined, model: undefined });
        }}
      />
      <ServerForm key={model.provider} {...{ model, recorded, onForget }} onUse={onChoose} />
      <OptionalNumber
        title="Temperature"
        placeholder={unset}
        range={TEMPERATURES}
        value={model.temperature}
        onChange={(temperature) => onChoose({ temperature: temperature?.toString() })}
      />
      <OptionalNumber
        title="Token limit for a reply"
        placeholder={unset}
        range={TOKENS}
        value={model.maxTokens}
        onChange={(tokens) => onChoose({ tokens: tokens?.toString() })}
      />
    </>
  );
}
