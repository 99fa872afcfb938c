// How a call ended, going by the structure of its response, and then by its words.

import { classifier, normalised } from "../../base/classifier.ts";
import type { Json, JsonObject } from "../../base/json.ts";
import { isJsonObject, textOf } from "../../base/json.ts";
import { decodeJsonText, stringifyJson } from "../../base/json-text.ts";
import { memoize } from "../../base/memoize.ts";
import { decodePythonText } from "../../base/python-literal.ts";
import type { CallStep } from "../../model/run.ts";
import { actionWords, guessRepeatEffect, guessToolRole, wordsOf } from "../../model/tool-names.ts";
import weights from "./response-weights.json" with { type: "json" };

/**
 * `lost`: no answer came through, so it may have taken effect. `pending`: it waits in a queue or
 * for someone's approval. `unclear`: the response does not tell.
 */
export type Ending = "accepted" | "refused" | "lost" | "pending" | "unclear";

export interface ResponseReading {
  ending: Ending;
  /** The words that show it. */
  shownBy?: string;
  /** It rests on the classifier, and not on a field or a code. */
  isGuess?: true;
  /** Of a batch that was accepted in part: the text of each item that was refused. */
  refusedItems?: string[];
}

type Asked = Pick<CallStep, "tool" | "arguments">;

const classify = classifier<Exclude<Ending, "unclear"> | "data">(weights);

export const LOST_ANSWER =
  /timed[ _-]?out|time-?out(?:error|exception)|(?:gateway|read|request|socket|upstream|network|response|connection)[ _]?time-?out|(?:^|: ?|")time-?out(?![\w=]|"?:\s*\d| (?:must|should|is|param|value))|deadline[ _]?exceeded|ETIMEDOUT|ECONNRESET|socket hang up|broken pipe|connection (?:was )?(?:reset|closed|lost|aborted|dropped)|closed (?:the )?connection|(?:remote|server) ?disconnected|bad gateway|(?:^|(?:http|status|error)\W{0,3})50[24]\b|no response (?:from|received|within)|(?:outcome|result|status) (?:is )?unknown|may or may not|tiempo de espera|zeitüberschreitung|délai d'attente|tempo (?:limite|esgotado)|超时|タイムアウト/im;
/** Frameworks put this in the place of any exception, a timeout included. */
const HIDDEN_ERROR = /^An error occurred while running the tool\.(?: Please try again\.)?\s*$/;
const ERROR_OPENING =
  /^[^\p{L}\d]{0,3}(?:Error\b|ERROR\b|error:|tool_use_error>|[\w.]*(?:Error|Exception)(?::|\()|Traceback \(|An error occurred while running the tool|(?:Fehler|Erreur|Erro|FEHLER|ERREUR|ERRO|错误|エラー) ?[:：])/u;
/** Not any word will do: "Standard Error: 0.3" is a result. */
const NAMED_ERROR =
  /^\s*(?:SQL|API|HTTP|JSON|MCP|database|query|tool|syntax|parse|runtime|execution|validation|connection|network|server|internal|fatal) (?:error|exception)(?: -?\d+)?:/i;
/** A bare number needs its reason phrase: "404 rows updated" is a result. */
const HTTP_LINE =
  /^\s*(?:<Response \[|HTTP(?:\/[\d.]+)?:? |status(?:[ _]code)?[:=] ?|(?=\d{3}:? (?:ok\b|created|accepted|no content|bad |unauthorized|payment required|forbidden|not |method not|conflict|gone|precondition|payload|unprocessable|locked|too many|client error|internal|service un|gateway|insufficient|unsupported|[a-z]+ [a-z]+ (?:disabled|required|denied)|\d\.\d\.\d|\{)))([2-5]\d\d)\b/i;
const NO_ROWS =
  /^(?:UPDATE|DELETE|INSERT 0|MERGE) 0\b|(?<![\d.,])(?:0|no|zero) (?:\w+ )?(?:rows?|records?|documents?|items?|entries)(?:\(s\))? (?:were |was )?(?:affected|updated|deleted|changed|modified|matched|inserted)|(?:rows?[ _]?(?:affected|count)|affected[ _]?rows) ?[:=] ?0\b/i;
const SOME_ROWS =
  /^(?:UPDATE|DELETE|INSERT 0|MERGE) \d|^(?:rows?[ _]?(?:affected|count)|affected[ _]?rows) ?[:=] ?\d|^(?:Query OK, )?\d+ rows? (?:affected|updated|deleted|inserted)\b(?!.*(?:roll|fail))/is;
/** As in YAML, or in `RESULT=REFUSED;RC=57`. */
const STATUS_PAIR = /(?:^|; ?)(?:status|result|outcome) ?[:=] ?(\w+)(?=;|\s*$| \w+=)/im;
const LONGEST_STATUS_TEXT = 400;

const ERROR_KEY =
  /^(?:(?!no |last |previous )\w+ ){0,2}(?:errors?|err|exception|fault|fehler|erreurs?|erros?|errores|错误|エラー)(?: (?:code|message|msg|type|description|details?))?$|^(?:errcode|errmsg|errno|(?:failure|decline|rejection|denial) (?:code|reason|message))$|^is error$/;
const SUCCESS_KEY =
  /^(?:is )?(?:ok|success(?:ful)?|succeeded|accepted|acknowledged|applied|done|executed|committed|performed|processed|saved|result|status|erfolg(?:reich)?|exito|sucesso|succes|成功)$/;
const STATUS_KEY =
  /^(?:status|state|phase|result|outcome|severity|code|(?:result|status|response) code|estado|etat|statut|resultat|resultado|ergebnis|状态|结果|結果|ステータス)$|\w (?:status|result|code)$/;
const MESSAGE_KEY =
  /^(?:message|msg|detail|reason|text|output|body|response|info|warning|mensaje|mensagem|meldung|motivo|grund|motif|消息|原因|理由)$/;
const COUNT_KEY =
  /^(?:\w+ )?(?:affected|updated|modified|matched|deleted|inserted|changed|changes|removed|created|sent|moved|processed|succeeded|written|imported|applied|delivered|posted|filled|added)(?: (?:rows?|count|records?))?$|^row ?count$|^count$/;
const DONE_KEY =
  /^(?:rows? )?(?:affected|updated|modified|deleted|inserted|changed|removed|created|sent|moved|succeeded|written|imported|delivered)(?: (?:rows?|count|records?|ids))?$/;
const REFUSED_LIST =
  /^(?:failed|failures|rejected|invalid|refused|skipped|bounced|undelivered|not \w+|unprocessed|bad|blockers|violations|conflicts)(?: \w+)?$/;
const FAILED_WORD =
  /^(?:errors?|errored|fail(?:ed|ure)?|declined|denied|rejected|refused|forbidden|unauthori[sz]ed|conflict|aborted|rolled back|bounced|undeliver\w+|invalid|not \w+|no (?:changes?|match|op)|noop|skipped|nok|ko|unavailable|insufficient \w+|rechazad[oa]|fallid[oa]|abgelehnt|fehlgeschlagen|fehler|echec|refusee?|rejetee?|recusad[oa]|rejeitad[oa]|falha|erro|erreur|失败|失敗|拒绝|却下|rjct|(?:\w+ )+(?:failed|denied|error|exceeded|rejected|declined))$/;
const FAILURE_CODE =
  /^(?:[A-Z]+_)*(?:FAIL(?:ED|URE)?|DECLINED|REJECTED|DENIED|REFUSED)(?:_[A-Z]+)*$/;
/** One plain word that no list of failures knows, such as "booked", is the thing's new state. */
const NEW_STATE =
  /^(?!expired|ignored|discarded|unchanged|jammed|throttled)[a-z]+(?:ed|nt|aid|ive)$/;
const WAITING_WORD =
  /^(?:queued|enqueued|in queue|(?:pending|awaiting|needs|requires|waiting(?: for)?|under|in) (?:\w+ )?(?:approval|review|confirmation|signature|verification)|approval (?:pending|required)|aguardando .*|pendiente .*|en attente.*)$/;
const GOOD_WORD =
  /^(?:ok|okay|success(?:ful)?|succeeded|done|completed?|created|updated|deleted|sent|confirmed|accepted|applied|true|成功)$/;
const PAST_KEY = /^(?:original|previous|prior|old|former) /;
/** Each of these has a status of its own, such as an attendee who declined. */
const PEOPLE_KEY = /^(?:attendees|participants|guests|reviewers|approvers|signers|members)$/;
const NOTHING = /^(?:|none|null|nil|0|false|ok|success|no errors?)$/i;

const phraseOf = (name: string) => normalised(wordsOf(name).join(" "));
const isEmpty = (value: Json) =>
  value === null ||
  (typeof value === "object" ? textOf(value).trim() === "" : NOTHING.test(String(value)));

export function failure(shownBy: string): ResponseReading {
  const isLost = LOST_ANSWER.test(shownBy.slice(0, 300)) || HIDDEN_ERROR.test(shownBy);
  return { ending: isLost ? "lost" : "refused", shownBy };
}

function httpEnding(code: number): Ending | undefined {
  if (code === 408 || code === 502 || code === 504) return "lost";
  if (code >= 400 && code < 600) return "refused";
  return code === 202 ? "pending" : code >= 200 && code < 300 ? "accepted" : undefined;
}

/** Words that tell of a refusal in any context, and so settle what the classifier only leans to. */
const REFUSAL_WORD =
  /\b(?:fail(?:ed|ure)|denied|declined|reject(?:ed|ion)|refused|aborted|forbidden|unauthori[sz]ed|unable|cannot|can't|could(?:n't| not)|not \w+ed|not found|unavailable|insufficient|invalid|exceeded|fault|denegad|rechazad|no se (?:pudo|puede)|verweigert|abgelehnt|fehlgeschlagen|nicht moglich|echec|refuse|impossible|indisponi|rejei|recusad|negad|falh)|失败|拒绝|无法|未通过|不足|不能|不通过|不存在|失敗|ません|拒否|不可|\bnao \w+d[oa]\b|insufici|\bno se /;

/** A response may repeat what it was given, such as the text of an error message to save. */
function withoutEchoes(text: string, call: Asked | undefined): string {
  const given = textOf(call?.arguments).split("\n", 40);
  return given.reduce((rest, it) => (it.includes(" ") ? rest.replaceAll(it, "x") : rest), text);
}

/** A refusal is short. Anything longer is more likely the record that was changed. */
const LONGEST_REFUSAL = 200;
/** In words. A whole sentence that refuses also objects to something; a forecast or a summary does not. */
const LONGEST_TERSE_REFUSAL = 12;
const OBJECTION =
  /n't|\b(?:not?|never|only|must|too|but|please|sorry|error|requir\w+|already|exceed\w*|expired|missing|locked|closed|limit|outside|nicht|kein\w*|pas|nao|sin|sem|ya|deja|ja|bereits)\b/;

function readWords(whole: string, call: Asked | undefined): ResponseReading {
  const rest = withoutEchoes(whole, call);
  if (rest.length > LONGEST_REFUSAL || rest.trim().split("\n").length > 2) {
    const given = textOf(call?.arguments).split("\n", 40);
    const isRecord =
      /^\s*(?:- )?\w+: .*\n/.test(whole) && given.some((it) => it !== "" && whole.includes(it));
    const states = [...whole.matchAll(/^\s*(?:error|status|ok|success)\w*: (.*)/gim)];
    const isGood = states.every(
      ([line, state = ""]) => !/error/i.test(line) && GOOD_WORD.test(state.trim().toLowerCase()),
    );
    return { ending: isRecord && isGood ? "accepted" : "unclear" };
  }
  const text = rest.replace(/<\/?[^<>]*>|_/g, " ").replace(/([a-z])([A-Z])/g, "$1 $2");
  const { label, confidence, chance } = classify(text.replace(/\bif .*/is, ""));
  if (LOST_ANSWER.test(text) && chance("accepted", "data") < 0.8)
    return { ending: "lost", shownBy: whole };
  const word = REFUSAL_WORD.exec(normalised(text).replace(/\bif .*/, ""))?.[0];
  const isTold = word !== undefined && !wasAskedFor(word, call);
  if (isTold && chance("refused", "lost") > 0.15) return { ending: "refused", shownBy: whole };
  const isProse =
    text.split(" ").length > LONGEST_TERSE_REFUSAL && !OBJECTION.test(normalised(text));
  if (
    label === "data" ||
    (label === "refused" && isProse) ||
    confidence < (label === "accepted" ? 0.4 : 0.55) ||
    (label === "pending" && confidence < 0.7)
  )
    return { ending: "unclear" };
  return { ending: label, shownBy: whole, ...(confidence < 0.7 && { isGuess: true }) };
}

function readText(text: string, isWrite: boolean, call?: Asked): ResponseReading {
  if (ERROR_OPENING.test(text) || NAMED_ERROR.test(text)) return failure(text);
  if (!isWrite) return { ending: "accepted" };
  const http = httpEnding(
    Number(HTTP_LINE.exec(text)?.[1] ?? (/^(?:20[0-4]|4[02]\d|50[0-4])$/.test(text) ? text : "")),
  );
  const body = http === "accepted" && decoded(text.slice(text.search(/[[{]|$/)));
  if (isJsonObject(body)) return { ending: "accepted", ...readFields(body, undefined, 1) };
  if (http) return { ending: http, shownBy: text };
  // A function that returns nothing has raised nothing.
  if (/^\s*(?:|None|null|true|ok|done|success|sent|delivered)[\s.!]*$/i.test(text))
    return { ending: "accepted" };
  if (/<(?:\w+:)?Fault[ >]/.test(text.slice(0, 600))) return failure(text);
  if (/^[45]\d\d \D/.test(text) && REFUSAL_WORD.test(text.slice(0, 60).toLowerCase()))
    return failure(text);
  const state = text.length < 600 ? STATUS_PAIR.exec(text)?.[1] : undefined;
  if (state && readStatus(state, "status", {}, call) === "refused") return failure(text);
  if (NO_ROWS.test(text.slice(0, 200)) || /^\s*false\s*$/i.test(text)) return failure(text);
  if (SOME_ROWS.test(text.slice(0, 200))) return { ending: "accepted", shownBy: text };
  if (NEW_STATE.test(text) && !FAILED_WORD.test(text.toLowerCase()))
    return { ending: "accepted", shownBy: text };
  return readWords(text, call);
}

const isAnswering = (call: Asked | undefined) =>
  actionWords(call?.tool ?? "").some((word) =>
    /^(?:respond|response|reply|rsvp|answer|review|decide|decision|vote|moderate)$/.test(word),
  );

/** `reject_claim` answering "rejected" did what it was asked. */
function wasAskedFor(word: string, call: Asked | undefined): boolean {
  const stem = word.replace(/(?:i?ed|ad[oa])$/, "").slice(0, 6);
  const given = isJsonObject(call?.arguments) ? Object.values(call.arguments) : [];
  const asked = [call?.tool, ...given.filter((it) => typeof it === "string" && it.length < 24)];
  const saysNo = asked.some((it) =>
    /^(?:no|nein|non|decline|deny|reject|refuse)$/i.test(String(it)),
  );
  if (saysNo && /^(?:declined|denied|rejected|refused)$/.test(word) && isAnswering(call))
    return true;
  return stem.length > 2 && normalised(asked.join(" ")).replaceAll("_", " ").includes(stem);
}

/** The record that was changed, with the new value in it. Its status is its own. */
function echoesChange(fields: JsonObject, call: Asked | undefined): boolean {
  const given = isJsonObject(call?.arguments) ? Object.entries(call.arguments) : [];
  const isUpdate = call !== undefined && guessRepeatEffect(call.tool) === "overwrites";
  const changes = given.filter(([key]) => !/id$/i.test(key));
  return isUpdate && "id" in fields && changes.some(([key, value]) => fields[key] === value);
}

function readStatus(value: Json, key: string, fields: JsonObject, call?: Asked) {
  const code =
    /^\d{3}$/.test(String(value)) && /status|code|http/.test(key) && httpEnding(Number(value));
  if (code) return code;
  if (typeof value === "number") {
    const isCode =
      /^(?:(?:exit|return|ret) ?code|ret|rc)$/.test(key) ||
      (key === "code" && ("msg" in fields || "message" in fields));
    return isCode ? (value === 0 ? "accepted" : "refused") : undefined;
  }
  if (typeof value !== "string" || value.length > 40) return undefined;
  if (!STATUS_KEY.test(key))
    return FAILURE_CODE.test(value) && !wasAskedFor(phraseOf(value), call) ? "refused" : undefined;
  const word = phraseOf(value);
  if (word.endsWith(" failed")) return "refused";
  if (GOOD_WORD.test(word) || wasAskedFor(word, call) || echoesChange(fields, call))
    return "accepted";
  if (/^(?:time ?out|timed out|unknown)$/.test(word)) return "lost";
  if (WAITING_WORD.test(word)) return "pending";
  return FAILED_WORD.test(word) ? "refused" : undefined;
}

/** `{"sent": false}` from `send_mail`, unlike `{"cancelled": false}` from `book_room`. */
function namesTheAction(key: string, call: Asked | undefined): boolean {
  if (SUCCESS_KEY.test(key)) return true;
  const given = isJsonObject(call?.arguments) ? Object.keys(call.arguments) : [];
  const asked = isJsonObject(call?.arguments) ? Object.entries(call.arguments) : [];
  if (asked.some(([name, value]) => typeof value === "boolean" && phraseOf(name) === key))
    return false;
  const verb = key.split(" ").at(-1) ?? "";
  if (/^(?:updated|changed|created|delivered|sent|confirmed|modified|found|granted)$/.test(verb))
    return true;
  const stem = verb.replace(/e?d$|ten$/, "").slice(0, 5);
  return [
    ...actionWords(call?.tool ?? ""),
    ...given,
    ...wordsOf(textOf(call?.arguments).slice(0, 100)),
  ].some((word) => stem.length > 2 && word.startsWith(stem));
}

/** In `{"redeemed": false, "reason": …}` the one flag is the answer, whatever it is called. */
function isOnlyFlag(name: string, fields: JsonObject, call: Asked | undefined): boolean {
  const values = Object.values(fields);
  const isGiven =
    isJsonObject(call?.arguments) &&
    Object.values(call.arguments).some((it) => typeof it === "boolean");
  const isState =
    /^(?:is|has|can|needs?|requires?)(?:_|[A-Z])|throttl|^(?:on|locked|active|enabled|armed|visible|public|open|muted|cached|duplicate|test|livemode|truncated)$|more/.test(
      name,
    );
  return (
    values.length <= 3 &&
    values.filter((it) => typeof it === "boolean").length === 1 &&
    !isGiven &&
    !isState &&
    !(fields[name] === false && "id" in fields)
  );
}

const GRAVEST_FIRST: Ending[] = ["lost", "refused", "pending", "accepted"];
const DEEPEST = 3;

/** Undefined where no field speaks of how the call ended. */
function readFields(
  fields: JsonObject,
  call: Asked | undefined,
  depth: number,
): ResponseReading | undefined {
  const signs: ResponseReading[] = [];
  const counts: number[] = [];
  const refusedItems: string[] = [];
  const texts: string[] = [];
  const given = isJsonObject(call?.arguments) ? Object.values(call.arguments) : [];
  // Beside a list or a count of what was done, an error is about the rest.
  const didSome = Object.entries(fields).some(
    ([name, it]) =>
      DONE_KEY.test(keyOf(name).phrase) &&
      (Array.isArray(it) ? it.length > 0 : typeof it === "number" && it > 0 && it < 1e6),
  );
  const isSmall = depth === 0 && Object.keys(fields).length <= 3;
  for (const [name, value] of Object.entries(fields)) {
    const key = keyOf(name).phrase;
    if (PAST_KEY.test(key)) continue;
    // A bug report comes back with the error that it was given.
    if (ERROR_KEY.test(key) && typeof value === "string" && given.includes(value)) continue;
    const status = readStatus(value, key, fields, call);
    // A firewall rule's `response_code` is a setting of the thing that was made.
    const isSetting =
      typeof value === "number" &&
      /^\w+ code$/.test(key) &&
      !/^(?:status|error|http|exit|return|result|ret) /.test(key) &&
      Object.keys(fields).length > 3;
    if (isSetting) continue;
    if (status) signs.push({ ending: status });
    else if (ERROR_KEY.test(key) || REFUSED_LIST.test(key)) {
      if (
        isEmpty(value) ||
        (value === true &&
          !ERROR_KEY.test(key) &&
          namesTheAction(key.replace("skipped", "skip"), call))
      )
        continue;
      if (Array.isArray(value)) refusedItems.push(...value.map(textOf));
      else if (didSome && ERROR_KEY.test(key)) refusedItems.push(textOf(value));
      else if (!ERROR_KEY.test(key) && value !== true && !/^(?:skipped|not)/.test(key))
        refusedItems.push(`${key}: ${textOf(value)}`);
      else if (ERROR_KEY.test(key) || value === true) signs.push({ ending: "refused" });
    } else if (typeof value === "boolean") {
      if (key === "dry run" && value) signs.push({ ending: "refused" });
      else if (namesTheAction(key, call)) signs.push({ ending: value ? "accepted" : "refused" });
      else if (isOnlyFlag(name, fields, call)) {
        // With no reason given, `{"subscribed": false}` may be the state that was asked for.
        const hasReason = Object.values(fields).some(
          (it) => typeof it === "string" && /\w[ _]\w|[^\0-~]/.test(it),
        );
        if (value || hasReason) signs.push({ ending: value ? "accepted" : "refused" });
        else signs.push({ ending: "refused", isGuess: true });
      }
    } else if (COUNT_KEY.test(key) && (typeof value === "number" || Array.isArray(value))) {
      counts.push(typeof value === "number" ? value : value.length);
    } else if (typeof value === "string") {
      const inner = MESSAGE_KEY.test(key) && decoded(value);
      const nested = isJsonObject(inner) && depth < DEEPEST && readFields(inner, call, depth + 1);
      if (nested) signs.push(nested);
      else if (
        MESSAGE_KEY.test(key) ||
        STATUS_KEY.test(key) ||
        / message$/.test(key) ||
        (isSmall &&
          !/^(?:title|name|subject)$/.test(key) &&
          REFUSAL_WORD.test(normalised(withoutEchoes(value, call).replaceAll("_", " "))))
      )
        texts.push(value.replaceAll("_", " "));
    } else if (depth < DEEPEST && !isHistory(key, value, fields) && !PEOPLE_KEY.test(key)) {
      const nested = readNested(value, call, depth + 1);
      if (nested) signs.push(nested);
    }
  }
  const shown = () => stringifyJson(fields).slice(0, LONGEST_STATUS_TEXT);
  if (counts.length > 0) signs.push({ ending: counts.some(Boolean) ? "accepted" : "refused" });
  const gravest = GRAVEST_FIRST.flatMap((it) => signs.filter(({ ending }) => ending === it))[0];
  if (gravest?.ending === "refused") {
    const isLost = LOST_ANSWER.test(textOf(fields).slice(0, 300));
    return { ...gravest, ending: isLost ? "lost" : "refused", shownBy: gravest.shownBy ?? shown() };
  }
  if (refusedItems.length > 0) {
    const others = Object.entries(fields).some(
      ([name, it]) =>
        Array.isArray(it) &&
        it.length > 0 &&
        !ERROR_KEY.test(phraseOf(name)) &&
        !REFUSED_LIST.test(phraseOf(name)),
    );
    const data = isJsonObject(fields.data) && !isEmpty(fields.data);
    const isPartial = counts.some(Boolean) || others || data || (gravest && !("errors" in fields));
    return isPartial ? { ending: "accepted", refusedItems } : failure(refusedItems.join("\n"));
  }
  if (gravest) return { shownBy: shown(), ...gravest };
  // A record's own message or status, such as that of a ticket, says nothing of the call.
  if (
    texts.length === 0 ||
    Object.keys(fields).length > 4 ||
    wasAskedFor(phraseOf(texts[0] ?? ""), call)
  )
    return undefined;
  const read = readText(texts.join(": "), true, call);
  if (texts.every((text) => NEW_STATE.test(text))) return { ending: "accepted" };
  const isRecord =
    texts.every(
      (text) =>
        /^[a-z]+$/.test(text) ||
        (/^\p{Ll}\p{L}+$/u.test(text) && !REFUSAL_WORD.test(phraseOf(text))),
    ) && Object.keys(fields).length > 1;
  if (read.ending === "unclear" || isRecord) return undefined;
  // Words in a field of any name may describe the thing, as `"payments": "refused"` does a blocked card.
  const isTold = Object.entries(fields).some(
    ([name, it]) =>
      typeof it === "string" &&
      (MESSAGE_KEY.test(phraseOf(name)) ||
        / message$/.test(phraseOf(name)) ||
        (STATUS_KEY.test(phraseOf(name)) && REFUSAL_WORD.test(normalised(it)))),
  );
  return read.ending === "refused" && !isTold && texts.length > 0
    ? { ...read, isGuess: true }
    : read;
}

const keyOf = memoize((name) => ({ phrase: phraseOf(name) }));

/** What a returned record holds of its past, such as an earlier failed payment. */
function isHistory(key: string, value: Json, fields: JsonObject): boolean {
  if (/extensions|^meta|history|previous|before|^last|^old|log|attempts|events/.test(key))
    return true;
  return Array.isArray(value) && Object.keys(fields).length > 5 && !/result/.test(key);
}

const MOST_ITEMS = 200;

function readNested(
  value: Json,
  call: Asked | undefined,
  depth: number,
): ResponseReading | undefined {
  if (isJsonObject(value)) return readFields(value, call, depth);
  if (!Array.isArray(value)) return undefined;
  if (typeof value[0] === "boolean" && typeof value[1] === "string") {
    return value[0] ? { ending: "accepted" } : failure(value[1]);
  }
  const items = value.slice(0, MOST_ITEMS).filter((item) => isJsonObject(item));
  const readings = items.map((item) => readFields(item, call, depth));
  const refused = items.filter((_, at) => readings[at]?.ending === "refused");
  if (refused.length === 0 || refused.length === items.length) return readings[0];
  return { ending: "accepted", refusedItems: refused.map(textOf) };
}

function decoded(text: string): Json | undefined {
  return text.length < 20_000 ? (decodeJsonText(text) ?? decodePythonText(text)) : undefined;
}

/** A response as data, where its text is JSON, Python's, or a list of one text block. */
export function structureOf(content: Json): Json {
  if (typeof content === "string") return decoded(content) ?? content;
  const blocks = isJsonObject(content) && !content.isError ? content.content : content;
  const [only] = Array.isArray(blocks) && blocks.length === 1 ? blocks : [];
  return isJsonObject(only) && only.type === "text" && typeof only.text === "string"
    ? structureOf(only.text)
    : content;
}

/**
 * A read may well return a failed job or a line of a log, and has not failed for that. So without
 * `isWrite`, only an outright error counts.
 */
export function readResponse(
  response: Json,
  call: Asked | undefined,
  isWrite: boolean,
): ResponseReading {
  const mayFail =
    isWrite || typeof response !== "string" || /^.{0,80}(?:error|success)/is.test(response);
  const content = mayFail ? structureOf(response) : response;
  if (typeof content === "string") return readText(content, isWrite, call);
  if (!isWrite) {
    const { error, isError, success, errors, data } = isJsonObject(content)
      ? content
      : ({} as JsonObject);
    const isEmptyAnswer = data === null && Array.isArray(errors);
    return error || isError === true || success === false || isEmptyAnswer
      ? failure(typeof error === "string" ? error : stringifyJson(content))
      : { ending: "accepted" };
  }
  if (typeof content !== "object" || content === null) return readText(String(content), true);
  const read = readNested(content, call, 0);
  if (read) return read;
  // What was made or changed comes back with an id, or with what was asked for.
  const given = textOf(call?.arguments)
    .split("\n")
    .filter((it) => it.length > 1);
  const held = stringifyJson(content);
  const isThing =
    /(?:id|number|ref|reference|url|key|login|name)":|\d/i.test(held) ||
    given.some((it) => held.includes(it)) ||
    /^\{"\w+ed":"|rrors":\[\]/.test(held);
  return { ending: isThing || held === "{}" ? "accepted" : "unclear" };
}

/** For a response that the record gives no status. */
export function guessStatus(content: Json, call?: CallStep): "ok" | "error" {
  const role = call && guessToolRole(call.tool);
  const {
    ending,
    isGuess,
    shownBy = "",
  } = readResponse(content, call, role?.role === "write" && !role.unsure);
  return (ending === "refused" && !isGuess) ||
    (ending === "lost" && /error|exception/i.test(shownBy))
    ? "error"
    : "ok";
}

/** A bare number or truth value. From a tool that may only read, it is the answer and no refusal. */
export function isBareValue(content: Json): boolean {
  const value = typeof content === "string" ? content.trim() : content;
  return typeof value !== "object" && /^(?:-?[\d.]{1,30}|true|false)$/i.test(String(value));
}
