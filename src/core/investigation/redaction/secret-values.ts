import { memoize } from "../../base/memoize.ts";

/**
 * What a name says of its value. Under `password` any literal is a secret; under `token` one that
 * is not made of words; under `key` only a long random one.
 */
export type NameKind = "password" | "token" | "key";

const SUFFIX =
  /(?:_(?:base|value|string|str|b64|base64|hex|plain(?:text)?|confirm(?:ation)?|old|new|prod(?:uction)?|staging|dev|test|live|v?\d+)){1,3}$/;
const NO_SECRET =
  /(?:^|_)(?:(?:is|has|use|show|hide|no|ask|require|forgot|existing)_[a-z]+|(?:public|pub|publishable|site|host|primary|foreign|sort|partition|cache|idempotency|dedupe?|object|row|s3|gpg|run|routing|issue|project)_key|(?:page|next|continuation|pagination|cursor|sync|resume|cancel(?:lation)?|idempotency|request|[bep]os|eot|pad|unk|sep|cls|mask|stop|start|end)_token|(?:to|first|second|single|last|next|all|tests?|must|should|will|did|high|low|band|boarding|forward|backward|render|by|per|n|num|day)_pass|old_?pwd)$/;
const NAMES: [NameKind, RegExp][] = [
  [
    "password",
    /(?:pass_?(?:word|wd|wort|phrase|code)|secret|(?:api|secret|access|private|signing|encryption|master|account|shared)_?key|(?:api|auth|access|refresh)_?token|_(?:pass|pwd?|pswd|psk)|(?:require|store|key|ssh|db)pass|masterauth|mnemonic|(?:seed|recovery)_phrase|contraseña|senha|пароль|密码|パスワード)$|^(?:pwd|psk)$/,
  ],
  [
    "token",
    /(?:token|authorization|(?:^|_)(?:pass|pw|auth|creds?|credentials?|pat|bearer)|(?:app|application|auth|client|consumer|subscription|licen[cs]e|service|admin|integration|ingest|write|hmac|jwt|aes|crypto|session|functions|deploy)_?key)$/,
  ],
  [
    "key",
    /key$|key_data$|(?:^|_)(?:salt|pepper|sig)$|(?:amz|goog)_signature$|[a-z]sess(?:ion)?id$/,
  ],
];

/** Every name that has a kind holds one of these, so text is searched for them first. */
export const NAME_STEM =
  "pass|pw|pswd|psk|secret|token|key|auth|cred|pat\\b|bearer|salt|pepper|sig\\b|signature|sess|mnemonic|phrase|contraseña|senha|пароль|密码|パスワード";
const HAS_STEM = new RegExp(NAME_STEM, "i");

export const kindOfName = memoize((name): NameKind | null => {
  if (name.length > 200 || !HAS_STEM.test(name)) return null;
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z\d])|[\s.:#-]+/g, "_")
    .toLowerCase()
    .replace(/^_+|_+$/g, "")
    .replace(SUFFIX, "");
  return NO_SECRET.test(words) ? null : (NAMES.find(([, it]) => it.test(words))?.[0] ?? null);
});

const REFERENCE =
  /^(?:\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*|\d|env:\w+)$|\$[({]|[#%]?\{.*\}$|\{\{|<.*>$|<[%<]|\[.*\]$|%(?:\w+%|\(\w+\)\w|\w)$|@\w+@$|__\w+__$|[A-Z]+(?:_[A-Z]+)+$|(?:~|\.\.?)\/|\/(?:[a-z_.-]+\/|[a-z]+$)|[A-Z]:\w|[a-z][a-z+]*:\/\/|arn:|(?:env|vault|file|secret):|ENC[[(]|!(?:vault|Ref|Sub|secret)\b|projects\/|\$(?:2[aby]|[156y]|argon2\w+)\$|pbkdf2_)|\$\{\w|\{\w*\}|\[redacted-|\.(?:pem|key|json|txt|crt|p12|ya?ml|env|py|[jt]s|html)$/;
const FILL_IN =
  /x{5}|\*{3}|•|…|\.{3}|^[\W_]*$|^x+$|^0+$|(?:^|[\W_])(?:your|insert|paste|enter|replace)[\W_]|^your|[\W_]here$|^(?:change|replace)[\W_]?(?:me|it|this)|placeholder|redacted/i;
const SAMPLE = /(?:^|[\W_])(?:example|sample|dummy|fake|mock)/i;
const KEYWORD =
  /^(?:null|nil|none|undefined|true|false|yes|no|on|off|n\/a|todo|tbd|str|string|text|bytes|int|integer|number|float|bool|boolean|object|array|any|unknown|optional|required|empty|unset|set|hidden|masked|missing|invalid|incorrect|wrong|expired|changed|reset|updated|correct|valid|enabled|disabled|default|value|self|this|await|new|not|ok|error|failed|password|passwd|token|key|api[_-]?key|basic|bearer|include|omit|same-origin|inherit)$/i;
/** A label or a message about the field, as forms and schemas have. */
const MESSAGE =
  /\b(?:password|passphrase|token|key|required|invalid|incorrect|must|should|cannot|please|optional|string|characters|provided|field|not (?:set|found))s?\b|[.:?]$|^\W|\s[+%=|]\s/i;

/** Words and numbers, as in `maxRetryCount2` or `us-east-1`, have few breaks for their length. */
export function looksRandom(value: string): boolean {
  const parts = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const length = parts.join("").length;
  return /^[\da-f-]{16,}$/i.test(value) || (parts.length >= 4 && length / parts.length < 3.4);
}

/** Stands for a secret without being one: a variable, a path, a mask, a sample or a type. */
export function isPlaceholder(value: string): boolean {
  if (REFERENCE.test(value) || FILL_IN.test(value) || KEYWORD.test(value)) return true;
  return SAMPLE.test(value) && !looksRandom(value);
}

/** Whether a literal that stands under a name of this kind is a secret. */
export function isSecretValue(kind: NameKind, value: string): boolean {
  if (value.length < 3 || isPlaceholder(value.slice(0, 300))) return false;
  if (/\s/.test(value)) return kind === "password" && value.length < 250 && !MESSAGE.test(value);
  if (kind === "password") return true;
  if (kind === "key") return /^[\w+/=:.~-]{16,}$/.test(value) && looksRandom(value);
  return (
    value.length >= 8 &&
    (/\d/.test(value) || looksRandom(value)) &&
    !/::|^<|\(|^[a-z]+\d?(?:[_.][a-z]+\d?)+$/.test(value)
  );
}

const COMMON =
  /^(?:.{0,4}|admin|administrator|postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbit(?:mq)?|elastic|minio|oracle|docker|django|ubuntu|guest|secret|testing|tests|local(?:host)?|develop(?:ment)?|production|staging|public|private|master|system|server|client|login|access|hello|welcome|other|foobar|12345|[a-z]+_(?:password|secret|token|key))$/i;

/** Such a password also means other things, so it goes only where it stands as one. */
export function isCommonWord(value: string): boolean {
  return COMMON.test(value);
}
