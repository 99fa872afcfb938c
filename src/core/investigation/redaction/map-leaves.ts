import { parseNatively } from "../../base/json-text.ts";

export interface LeafPosition {
  /** The name of the member that holds the leaf. */
  name: string;
  /** What the record calls it, which differs in `{"name": "DB_PASS", "value": …}`. */
  label: string;
  /** It came from a file, so it is no part of Inquest's own structure. */
  recorded: boolean;
  /** The chosen field that it lies in. */
  field?: string;
}

/** Each method returns its argument to leave it as it is. */
export interface LeafMapper {
  /** The chosen field that this name stands for, if any. */
  fieldNamed(name: string): string | undefined;
  name(name: string): string;
  text(text: string, place: LeafPosition): string;
  /** A number or a truth value as written. Whatever else is returned becomes a string. */
  literal(written: string, place: LeafPosition): string;
}

export const UNCHANGED: LeafMapper = {
  fieldNamed: () => undefined,
  name: (name) => name,
  text: (text) => text,
  literal: (written) => written,
};

const ROLES = new Map([
  // The members of an investigation that hold recorded JSON.
  ...["arguments", "content", "parameters", "procedure"].map((it) => [it, "recorded"] as const),
  // These hold the value at their object's `path`.
  ...["expected", "actual", "observed", "baseline", "values"].map((it) => [it, "at-path"] as const),
  // These take their name from another member, or from the object around them.
  ...["value", "Value", "ParameterValue", "text", "stringValue"].map(
    (it) => [it, "labelled"] as const,
  ),
]);
const JSON_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}[\]]|-?\d[\d.eE+-]*|true|false/g;

/** Members that name their object's value: in settings, attributes and a browser tool's calls. */
const LABELS = ["name", "key", "Name", "Key", "ParameterKey", "selector", "element"];

function labelOf(name: string, outer: LeafPosition, paired: string | undefined): string {
  if (name === "stringValue") return outer.label;
  return ROLES.get(name) === "labelled" ? (paired ?? outer.label) : name;
}

/** Token by token, so that lines, big integers and repeated keys stay as they were written. */
function mapJsonText(json: string, outer: LeafPosition, mapper: LeafMapper): string {
  let level: {
    around: LeafPosition;
    place: LeafPosition;
    pairedField?: string;
    pairedLabel?: string;
  } = {
    around: outer,
    place: { ...outer, recorded: true },
  };
  const levels: (typeof level)[] = [];
  return json.replace(JSON_TOKEN, (token, quoted?: string, colon?: string) => {
    const { place } = level;
    if (token === "{" || token === "[") {
      levels.push(level);
      level = { around: place, place };
      return token;
    }
    if (token === "}" || token === "]") {
      level = levels.pop() ?? level;
      return token;
    }
    const before: string = quoted?.includes("\\")
      ? JSON.parse(quoted)
      : (quoted?.slice(1, -1) ?? token);
    let after: string;
    if (colon) {
      // OpenTelemetry and HTTP archives write a field as {"key": name, "value": …}.
      const paired =
        before === "value" || ROLES.get(before) === "at-path" ? level.pairedField : undefined;
      const field = level.around.field ?? paired ?? mapper.fieldNamed(before);
      const label = labelOf(before, level.around, level.pairedLabel);
      level.place = { name: before, label, recorded: true, field };
      after = mapper.name(before);
    } else if (quoted) {
      if (place.name === "key" || place.name === "name") {
        level.pairedField = mapper.fieldNamed(before);
      }
      if (LABELS.includes(place.name)) level.pairedLabel = before;
      if (place.name === "path") level.pairedField = fieldAtPath(before, mapper);
      after = mapText(before, place, mapper);
    } else after = mapper.literal(token, place);
    return after === before ? token : JSON.stringify(after) + (colon ?? "");
  });
}

function mapText(text: string, place: LeafPosition, mapper: LeafMapper): string {
  const first = text.trimStart()[0];
  const isJson = (first === "{" || first === "[") && parseNatively(text) !== undefined;
  return isJson ? mapJsonText(text, place, mapper) : mapper.text(text, place);
}

function fieldAtPath(path: unknown, mapper: LeafMapper): string | undefined {
  const segments = typeof path === "string" ? path.split(/[./]/) : Array.isArray(path) ? path : [];
  return segments.map((segment) => mapper.fieldNamed(String(segment))).find(Boolean);
}

function mapObject(given: object, outer: LeafPosition, mapper: LeafMapper): object {
  const object = given as Record<string, unknown>;
  const names = Object.keys(object);
  // Few objects change, so a copy is only begun at the first member that does.
  let members: [string, unknown][] | undefined;
  for (let at = 0; at < names.length; at++) {
    const name = names[at] as string;
    const before = object[name];
    const role = ROLES.get(name);
    const field =
      outer.field ??
      (role === "at-path" ? fieldAtPath(object.path, mapper) : undefined) ??
      (outer.recorded ? mapper.fieldNamed(name) : undefined);
    const recorded = outer.recorded || role === "recorded" || role === "at-path";
    const label = role === "labelled" ? labelOf(name, outer, labelIn(object)) : name;
    const newName = mapper.name(name);
    const after = mapValue(before, { name, label, recorded, field }, mapper);
    if (!members && newName === name && Object.is(after, before)) continue;
    members ??= names.slice(0, at).map((earlier) => [earlier, object[earlier]]);
    members.push([newName, after]);
  }
  return members ? Object.fromEntries(members) : object;
}

function labelIn(object: Record<string, unknown>): string | undefined {
  for (const name of LABELS) if (typeof object[name] === "string") return object[name];
  return undefined;
}

function mapValue(value: unknown, place: LeafPosition, mapper: LeafMapper): unknown {
  if (typeof value === "string") return mapText(value, place, mapper);
  if (value === null || value === undefined) return value;
  if (Array.isArray(value)) {
    let items = value;
    for (let at = 0; at < value.length; at++) {
      const item = mapValue(value[at], place, mapper);
      if (Object.is(item, value[at])) continue;
      if (items === value) items = value.slice();
      items[at] = item;
    }
    return items;
  }
  if (typeof value === "object") return mapObject(value, place, mapper);
  const written = String(value);
  const mapped = mapper.literal(written, place);
  return mapped === written ? value : mapped;
}

/**
 * Maps every name, string and number, also inside JSON that is held in a string. It knows no
 * schema, so a new kind of analysis cannot escape it. What does not change keeps its identity.
 */
export function mapLeaves<Value>(value: Value, mapper: LeafMapper): Value {
  return mapValue(value, { name: "", label: "", recorded: false }, mapper) as Value;
}
