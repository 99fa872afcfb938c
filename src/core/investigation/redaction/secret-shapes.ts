import { literalSearch, matches } from "../../base/search.ts";
import { isPlaceholder, isSecretValue, looksRandom } from "./secret-values.ts";
import type { Found } from "./value-set.ts";

/** The prefixes that providers give their keys. A random body must follow. */
const PREFIXES = [
  "(?:sk|rk|xai|gsk|pplx|nvapi|csk|fw|tvly|pcsk|jina|tgp|e2b|xkeysib|xsmtpsib)[-_]",
  "(?:gh[pousr]|github_pat|hf|api_org|npm|whsec|lsv2|ls_|r8|wandb_v1|dckr_(?:pat|oat)|do[opr]_v1)_",
  "(?:shp(?:at|ca|pa|ss)|lin_(?:api|oauth)|ntn|sbp|sb_secret|sntry[su]|glc|glsa|phx|figd|nfp)_",
  "(?:pscale_(?:tkn|pw|oauth)|rubygems|bkua|fo1|fm2|vc[pk]|rnd|napi|npg|AVNS|CCIPAT|ops|sgp|pnu)_",
  "(?:gl(?:pat|dt|rt|ptt|cbt|oas|ft|agent)|xox[a-z]|xapp|GOCSPX|PMAK|NRAK|NRII|HRKU|CFPAT|pul)-",
  "(?:sq0(?:atp|csp)|tskey|pat-(?:na|eu)\\d)-|pypi-(?=AgE)|AGE-SECRET-KEY-|dapi(?=[\\da-f]{32})",
  "AIza|ATATT|ATBB|AKCp|cmVmdGtu|EAA[A-Z](?=\\w{50})|1//0|key-(?=[\\da-f]{32}\\b)",
  "secret_(?=[A-Za-z\\d]{40})|re_(?=[A-Za-z\\d]{8}_[A-Za-z\\d]{20})|(?:fc|pa)-(?=\\w{32})",
  "(?:ya29|hv[sbr]|SG|dp\\.(?:pt|ct|sa|st(?:\\.\\w{1,30})?))\\.",
];
const PREFIXED = new RegExp(
  `(?<![\\w-])-?((?:${PREFIXES.join("|")})([\\w-]{12,}(?:[.+/=][\\w-]{12,})*={0,2}(?:(?<==)[\\dA-F]{8}\\b)?))`,
  "g",
);

const KEY_SHAPES = [
  /\b(?:(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}|LTAI[A-Za-z\d]{12,20}|SK[\da-f]{32})\b/,
  /(?<![\w-])(?:sk\.)?eyJ[\w-]{8,}\.[\w-]*(?:\.[\w-]+){1,3}/,
  // Telegram, Discord, Mailchimp, Airtable, Terraform and Microsoft Entra.
  /(?<!\d)\d{8,10}:AA[\w-]{30,}/,
  /(?<![\w-])[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,40}(?![\w-])/,
  /\b(?:[\da-f]{32}-us\d\d?|pat\w{14}\.[\da-f]{64})\b|\b\w{14}\.atlasv1\.[\w=-]{40,}/,
  /(?<![\w.~-])[\w.~-]{3}\dQ~[\w.~-]{30,34}/,
  // A private key in base64, as in a kubeconfig.
  /\bLS0tLS1CRUdJTiB(?:QUklW|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI)[A-Za-z\d+/]+=*/,
];
const KEY_SHAPE = new RegExp(KEY_SHAPES.map(({ source }) => source).join("|"), "g");

const WORD = String.raw`(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s"'\x60<|;&-][^\s"'\x60]{0,200}))`;
const REST = String.raw`\b(?:[^\n|;]|\n(?= ?-)){0,200}?`;
const LOGIN = String.raw`(?:"[^\s:"]{0,80}:([^"\n]{1,200})"|'[^\s:']{0,80}:([^'\n]{1,200})'|[\w.@+-]{0,80}:([^\s"'\x60]{1,200}))`;

/**
 * Each pattern follows its cues: lower-case strings, one of which is in every match. A text is read
 * once for all the cues, and few texts then need any pattern.
 */
function cued(patterns: [cues: string, pattern: RegExp | string][]) {
  return patterns.map(([cues, it]) => ({ cues: cues.split(" "), pattern: new RegExp(it, "g") }));
}

/** Places where a password stands without its name. The one group that matches is the value. */
const PLACES = cued([
  [
    "://",
    String.raw`:\/\/[^\s/:"'<>]{0,100}:(?!\d{1,5}[/?#,)])([^\s"'<>]{1,200}?)@(?=[\w.,:[\]$\{}-]{1,200}(?:[^\w.,:[\]$\{}@!#%^&*+=~-]|$))`,
  ],
  [
    "@tcp( @unix( jdbc:",
    String.raw`@(?:tcp|unix)\((?<=\w:([^\s"':]{1,100})@\w+\()|jdbc:oracle:\w+:\w{1,40}\/([^\s@]{1,100})@`,
  ],
  ["mysql mariadb 7z", String.raw`\b(?:mysql\w{0,8}|mariadb|7z)${REST}\s-p${WORD}`],
  [
    "sshpass login mongo",
    String.raw`\b(?:sshpass|(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore)?)${REST}\s-p ?${WORD}`,
  ],
  [
    "redis-cli sqlcmd bcp mosquitto zip ldap ssh-keygen",
    String.raw`\b(?:redis-cli${REST}\s-a|(?:sqlcmd|bcp|mosquitto_[ps]ub|(?:un)?zip)${REST}\s-P|ldap[a-z]{3,6}${REST}\s-w|ssh-keygen${REST}\s-N) ${WORD}`,
  ],
  [
    "curl http wget",
    String.raw`\b(?:curl|https?(?= )|wget)${REST}\s(?:-[a-zA-Z]{0,3}u|--(?:proxy-)?user|-a|--auth)[ =]?${LOGIN}`,
  ],
  [
    "sudo --password-stdin --with-token",
    String.raw`\becho (?:-n )?${WORD} ?\| ?(?:sudo -S|[^\n|]{0,120}--(?:password-stdin|with-token))`,
  ],
  ["chpasswd", String.raw`\becho ${LOGIN} ?\| ?(?:sudo )?chpasswd`],
  [
    "htpasswd rabbitmqctl securestring pass: requirepass masterauth",
    String.raw`\b(?:htpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,80} |rabbitmqctl (?:add_user|change_password) \S{1,80} |ConvertTo-SecureString (?:-String )?|-pass(?:in|out)? pass:|(?:requirepass|masterauth) )${WORD}`,
  ],
  [
    "identified password",
    String.raw`\b(?:IDENTIFIED (?:WITH \w{1,40} )?BY|identified by|PASSWORD) (?:'([^'\n]{1,200})'|"([^"\n]{1,200})")`,
  ],
  ["login", String.raw`\b(?:machine \S{1,200}|default)\slogin \S{1,100}\spassword (\S{1,200})`],
  [":543 :643 :*:", String.raw`:(?:[56]43\d|\*):[\w*-]{1,64}:[\w.-]{1,64}:([^\s"']{1,200})`],
  [
    "auth credential .login",
    String.raw`(?:\bauth ?= ?|(?:Auth|[bB]asic_?[aA]uth|Credentials?|\.login))\((?:["'][^"'\n]{1,80}["']|\w{1,40}), ?(?:"([^"\n]{1,200})"|'([^'\n]{1,200})')\)`,
  ],
]);

/** Places where only a value that is not made of words is a secret. */
const TOKEN_PLACES = cued([
  ["bearer basic", /\b(?:[Bb]earer|BEARER|Basic) ([\w.~+/|:-]{7,}[\w=]=?)/g],
  ["://", /:\/\/([\w-]{20,200})(?::x-oauth-basic|:)?@/g],
  ["hooks.slack", /hooks\.slack\.com\/\w{1,12}\/(?:[A-Z\d]{1,20}\/){1,3}([\w/]{12,})/g],
  [
    "webhook hooks.zapier ifttt /bot/v2 hc-ping .make.com",
    /(?:discord(?:app)?\.com\/api\/(?:v\d+\/)?webhooks\/\d+|\/IncomingWebhook|hooks\.zapier\.com\/hooks\/catch|ifttt\.com\/trigger\/\w+\/with\/key|\/bot\/v2\/hook|hc-ping\.com|hook\.\w+\.make\.com)\/([\w/-]{8,})/g,
  ],
  ["azurewebsites", /azurewebsites\.net\/[^\s"']{0,200}[?&]code=([\w=+/-]{20,})/g],
  // An AWS secret key follows its id in a credentials file.
  ["akia", /\bAKIA[A-Z\d]{16}\W{1,4}([A-Za-z\d+/]{40})(?![\w+/])/g],
]);

const COOKIES =
  /(?:cookie["']?(?:\]? ?[:=] ?| )|\bcurl\b[^\n]{0,200}? -b )["']?([^\n"']{1,8000})/gi;
const SESSION = /sess|sid|auth|token|jwt|login|remember|[cx]srf|secret/i;

/** Of a header's cookies, those that could be a session: `theme=dark` is none. */
export function cookiesIn(header: string): Found[] {
  return header.split(";").flatMap((cookie) => {
    const [, name = "", value = ""] = /^ ?([\w.-]+)=([^\s,]+)/.exec(cookie) ?? [];
    if (/^(?:_g|expires|domain|path)/i.test(name)) return [];
    const isSession = SESSION.test(name)
      ? isSecretValue("token", value)
      : isSecretValue("key", value);
    return isSession ? [{ value }] : [];
  });
}

const KEY_BOUNDARY =
  /-{4,5} ?(BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines:/g;
const LONGEST_KEY = 16_000;
const LONGEST_GUTTER = 160;

/**
 * Each line of a private key by itself, so that line numbers, diff marks, quotes and log prefixes
 * between them do not matter. Either boundary is enough, since `head` and `tail` show only one.
 */
function privateKeyLines(text: string): Found[] {
  const boundaries =
    text.includes("PRIVATE KEY") || text.includes("Private-Lines:")
      ? matches(KEY_BOUNDARY, text)
      : [];
  return boundaries.flatMap(({ 0: whole, 1: side, index }, at) => {
    const [before, after] = [boundaries[at - 1], boundaries[at + 1]];
    if (side === "END" && before && before[1] !== "END") return [];
    const body =
      side === "END"
        ? text.slice(Math.max(before?.index ?? 0, index - LONGEST_KEY), index)
        : text.slice(index + whole.length, Math.min(after?.index ?? Infinity, index + LONGEST_KEY));
    const lines: Found[] = [];
    const runs = [...body.matchAll(/[A-Za-z\d/][A-Za-z\d+/]{3,}={0,2}/g)];
    let edge = side === "END" ? body.length : 0;
    for (const run of side === "END" ? runs.toReversed() : runs) {
      const [value] = run;
      const end = run.index + value.length;
      if ((side === "END" ? edge - end : run.index - edge) > LONGEST_GUTTER) break;
      const isLast =
        lines.length > 0 && after?.[1] === "END" && run === runs.at(-1) && /\D/.test(value);
      const isLine = value.length >= 40 || (value.length >= 12 && looksRandom(value));
      if (!isLine && !isLast && !(lines.length > 0 && value.endsWith("="))) continue;
      lines.push({ value, partOf: lines[0]?.value });
      edge = side === "END" ? run.index : end;
    }
    return lines;
  });
}

const SECRET_DATA = /(?<![^\n])(?:stringD|d)ata:((?:\n[\w.-]+: \S+){1,100})/g;

/** A Kubernetes Secret may give its values any name. */
function manifestSecrets(text: string): Found[] {
  if (!/kind: Secret\b/.test(text)) return [];
  return matches(SECRET_DATA, text)
    .flatMap(([, entries = ""]) => [...entries.matchAll(/: ([A-Za-z\d+/]{8,}={0,2})$/gm)])
    .flatMap(([, value = ""]) => (value.length % 4 === 0 && looksRandom(value) ? [{ value }] : []));
}

function foundAt(pattern: RegExp, text: string, accept: (value: string) => boolean): Found[] {
  return matches(pattern, text).flatMap(([whole, ...groups]) => {
    const value = groups.find(Boolean) ?? whole;
    return accept(value)
      ? [{ value, lead: whole.slice(0, Math.max(0, whole.lastIndexOf(value))) }]
      : [];
  });
}

const COOKIE_CUES = ["cookie", "curl"];
const cuesIn = literalSearch([
  ...[...PLACES, ...TOKEN_PLACES].flatMap(({ cues }) => cues),
  ...COOKIE_CUES,
  ...["private", "kind:"],
]);

const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w.~:+/=-]/.test(String.fromCharCode(code))),
);
const SHORTEST_KEY = 16;

/** The words that could be a key. Most of the text is stepped over, as a short word is told by its end. */
function longWordsIn(text: string): string {
  const inWord = (at: number) => {
    const code = text.charCodeAt(at);
    return code < 128 && IN_WORD[code] === 1;
  };
  let words = "";
  for (let start = 0; start + SHORTEST_KEY <= text.length; ) {
    let end = start + SHORTEST_KEY - 1;
    while (end >= start && inWord(end)) end--;
    if (end < start) {
      for (end = start + SHORTEST_KEY; end < text.length && inWord(end); ) end++;
      const word = text.slice(start, end);
      if (/[\dA-Z]/.test(word)) words += `${word} `;
    }
    start = end + 1;
  }
  return words;
}

function keysIn(text: string): Found[] {
  const words = longWordsIn(text);
  if (words === "") return [];
  const isMask = (value: string) => /x{8}|X{8}|your/.test(value);
  const isKeyBody = (body: string) =>
    body.split(/[-_.]/).some((part) => part.length >= 10 && /\d/.test(part)) || looksRandom(body);
  const keys: Found[] = [];
  for (const [, value = "", body = ""] of matches(PREFIXED, words)) {
    if (isKeyBody(body) && !isMask(value)) keys.push({ value });
  }
  return keys.concat(foundAt(KEY_SHAPE, words, (value) => !isMask(value)));
}

/** Secrets that are known by their own shape or by their place in an address or a command. */
export function shapedSecrets(text: string): Found[] {
  const present = cuesIn(text);
  if (present.length === 0) return keysIn(text);
  const hasAny = (cues: string[]) => cues.some((cue) => present.includes(cue));
  const foundIn = (places: typeof PLACES, accept: (value: string) => boolean) =>
    places.flatMap(({ cues, pattern }) => (hasAny(cues) ? foundAt(pattern, text, accept) : []));
  const cookies = hasAny(COOKIE_CUES) ? matches(COOKIES, text) : [];
  return [
    privateKeyLines(text),
    keysIn(text),
    foundIn(PLACES, (value) => !isPlaceholder(value) && !/^pass$/i.test(value)),
    foundIn(TOKEN_PLACES, (value) => isSecretValue("token", value)),
    cookies.flatMap(([, header = ""]) => cookiesIn(header)),
    manifestSecrets(text),
  ].flat();
}
