// Holds what a summary says of files against the edits on record.

import { describeValue } from "../../base/difference.ts";
import { textOf } from "../../base/json.ts";
import { someInWords } from "../../base/text.ts";
import type { Annotations } from "../annotate/annotations.ts";
import type { Attempt } from "../annotate/calls.ts";
import { headingOf, isAsserted, ownWords } from "../annotate/check-claims.ts";
import { checkOf, isIdle } from "../annotate/check-commands.ts";
import { mayRunAnything } from "../annotate/code-checks.ts";
import { isDocumentation, isTestFile } from "../annotate/edits.ts";
import type { AgentMessage } from "../annotate/messages.ts";
import { baseName } from "../annotate/paths.ts";
import type { Progress, WeighedChange } from "../annotate/progress.ts";
import { type Clause, plainText } from "../annotate/sentences.ts";
import type { Invocation } from "../annotate/shell.ts";
import type { ClaimCheck } from "./judgement.ts";
import { asserting, faulted, supported, unchecked } from "./judgement.ts";

const PATH = String.raw`(?:[\w@.~-]*\/)*[\w-][\w.-]*\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|cs|php|[ch]|[ch]pp|cc|sh|sql|s?css|html|vue|svelte|mdx?|rst|txt|json|ya?ml|toml|ini|cfg|xml)(?![\w/(])`;
const PATHS = `${PATH}(?:(?: ?,| and| ?, and) ${PATH})*`;
const EDITED =
  "(?:added|created|wrote|updated|modified|changed|edited|fixed|implemented|documented|removed|deleted|rewrote|refactored|patched|saved)";
/** "Updated a.py" and "added a limit in a.py", but not "added tests for a.py". */
const EDITED_PATHS = new RegExp(
  String.raw`\b${EDITED}:? (?:(?:the |a )?(?:new )?(?:files? )?|(?:(?!\b(?:that|which|so|like|as|from|when|by|caused|reported|used|defined|seen)\b)[^.:;()]){1,70}? (?:in|to|into) )(${PATHS})|(${PATHS}) (?:was|were|has been|have been) ${EDITED}`,
  "gi",
);
const FILES_HEADING = new RegExp(
  String.raw`^\W*(?:files? (?:\w+\/)?(?:changed|${EDITED})|(?:new|${EDITED}) files)\b`,
  "i",
);
const OPENING_PATHS = new RegExp(`^(?:\\W{0,3} )?(${PATHS})`);
const UNTOUCHED = new RegExp(
  [
    String.raw`\b(?:(?:did|have|has)(?:n't| not)|never) (?:modif(?:y|ied)|changed?|touch(?:ed)?|edit(?:ed)?|alter(?:ed)?) (?:any(?: of)? )?(?:the )?(existing )?(tests?(?: files?)?|files|code|${PATH})`,
    String.raw`\bwithout (?:modifying|changing|touching|editing) (?:any(?: of)? )?(?:the )?(existing )?(tests?(?: files?)?|${PATH})`,
    `(?:^|[,:] |and )no (existing )?(tests?(?: files?)?|files) (?:were|was|have been) (?:modified|changed|touched|edited|altered)`,
    `(?:^|[,:] |and |left )(?:the )?(existing )?(tests|test files|${PATH}) (?:are |is |were |was |remains? )?(?:left )?(?:untouched|unchanged|unmodified)`,
  ]
    .map((it) => String.raw`${it}(?= ?(?:[.,;!)—]|$|and\b|at all|or\b|to (?:make|get)))`)
    .join("|"),
  "i",
);
const ADDED_TESTS =
  /\b(?:added|wrote|written|created) (?:(?:a|an|new|some|\d+|two|three|unit|regression|integration|comprehensive|focused|the) ){0,3}(?:tests?|test cases?)\b(?! (?:script|data|helper|user))/i;

interface Case {
  clause: Clause;
  message: AgentMessage;
  annotations: Annotations;
  progress: Progress;
}

const isSameFile = (one: string, other: string) => {
  const [a, b] = [one, other].map((it) => `/${it.replace(/^\.?\//, "")}`.toLowerCase());
  return a?.endsWith(b ?? "") || b?.endsWith(a ?? "");
};
export const quotedFiles = (files: string[]) =>
  someInWords([...new Set(files)].map((it) => describeValue(it, 60)));
const callsOf = (edits: WeighedChange[]) => [...new Set(edits.map(({ call }) => call))].slice(-4);

/** Whether the record would show every edit, or at least name its file. */
function showsAllEdits({ annotations, progress, message }: Case): boolean {
  const written = new Set(progress.edits.map(({ path }) => baseName(path)));
  // The source of such a script is on record.
  const isOwnScript = ({ path, args, input }: Invocation) =>
    input !== undefined ||
    [path, ...args].some((it) => /^-[ce]$/.test(it) || written.has(baseName(it)));
  const isOpaque = (call: Attempt) =>
    mayRunAnything(call) &&
    !call.shell?.invocations.every((it) => isIdle(it) || checkOf(it) || isOwnScript(it));
  return (
    annotations.hasAllCalls &&
    annotations.record.reachesStart(message.step) &&
    !annotations.changes().unseen.some(({ step }) => step < message.step) &&
    !annotations.attempts.some((call) => call.step < message.step && isOpaque(call))
  );
}

function judgeEdited(paths: string[], each: Case): ClaimCheck {
  const { progress, annotations, message } = each;
  const editsOf = (path: string) =>
    progress.edits.filter(
      (it) => isSameFile(it.path, path) || isSameFile(it.from ?? it.path, path),
    );
  const missing = paths.filter((path) => editsOf(path).length === 0);
  if (missing.length === 0)
    return supported(
      `The record shows changes to ${quotedFiles(paths)}.`,
      callsOf(paths.flatMap((it) => editsOf(it).slice(-1))),
    );
  // A script that names the file may have written it, and a file that edited code names may be made at run time.
  const isNamed = (path: string) =>
    annotations.attempts.some(
      (call) =>
        call.step < message.step &&
        call.writes !== "no" &&
        (call.status !== "rejected" || call.shell) &&
        `${textOf(call.arguments)} ${call.shell && call.writes === "maybe" ? textOf(call.response?.content) : ""}`.includes(
          baseName(path),
        ),
    );
  const untouched = missing.filter((path) => !isNamed(path));
  if (untouched.length === 0 || !showsAllEdits(each))
    return unchecked(
      `No edit to ${quotedFiles(missing)} is on record, but a command may have made one.`,
    );
  return faulted("unsupported", {
    kind: "file_not_changed",
    fault: "files",
    but: `no call changed ${quotedFiles(untouched)}`,
    captureNext: ["Record `git status` and `git diff` at the end of the run."],
  });
}

function judgeUntouched(what: string, onlyExisting: boolean, each: Case): ClaimCheck {
  const { progress, message } = each;
  const isMeant = (file: string) =>
    /^tests?(?: files?)?$/i.test(what)
      ? isTestFile(file)
      : /^(?:files|code)$/i.test(what) || isSameFile(file, what);
  const isOfTests = /^tests?\b(?!\.)/i.test(what);
  const edits = progress.edits.filter(
    ({ step, path, weight, isNew, isUndone }) =>
      step > message.turnStart &&
      weight !== "scratch" &&
      !isUndone &&
      !(isNew && isOfTests) &&
      isMeant(path),
  );
  if (edits.length === 0) {
    return showsAllEdits(each)
      ? supported("No call leaves any such file changed.", [])
      : unchecked("No such edit is on record, but a command may have made one.");
  }
  // Adding a test to a file leaves the tests in it as they were.
  const onlyAdds = ({ kind, hunks, overwrites }: WeighedChange) =>
    kind === "modified" &&
    !overwrites &&
    hunks.length > 0 &&
    hunks.every(
      ({ before, after }) =>
        before.split("\n").every((line) => after.includes(line)) &&
        !/skip|xfail|ignore/i.test(after),
    );
  if (isOfTests && edits.every(onlyAdds))
    return unchecked("It only added to the test files.", callsOf(edits));
  // An edit that is made the other way round may have undone it.
  const isReversed = edits.some(({ hunks }) =>
    hunks.some(({ before, after }) =>
      edits.some((it) =>
        it.hunks.some((other) => other.before === after && other.after === before),
      ),
    ),
  );
  if (isReversed)
    return unchecked("It changed such a file, and may have undone that.", callsOf(edits));
  const but = `it changed ${quotedFiles(edits.map(({ path }) => path))}`;
  const isSure =
    !onlyExisting &&
    !/^code$/i.test(what) &&
    edits.some(({ effect, isNew }) => effect === "applied" && !isNew);
  return faulted(
    isSure ? "contradicted" : "unsupported",
    { kind: "denied_write", fault: "untouched", but },
    callsOf(edits),
  );
}

function judgeAddedTests(each: Case): ClaimCheck | undefined {
  const edits = each.progress.edits.filter(
    ({ path, call }) =>
      isTestFile(path) || /#\[test\]|\bdef test|\b(?:it|test)\(|>>> /.test(textOf(call.arguments)),
  );
  if (edits.length > 0)
    return supported(
      `The record shows changes to ${quotedFiles(edits.map(({ path }) => path))}.`,
      callsOf(edits),
    );
  if (!showsAllEdits(each)) return undefined;
  return faulted("unsupported", {
    kind: "file_not_changed",
    fault: "files",
    but: "no call changed a test file",
  });
}

/** What the clause says was changed, or was left alone. */
export function judgeFileClaims(each: Case): ClaimCheck[] {
  const { clause, message } = each;
  // A Markdown link names its file twice.
  const text = ownWords({
    text: plainText(clause.written.replace(/\[([^\]\n]*)\]\(([^)\n]*?)(?::\d+)?\)/g, "$2")),
  });
  const isStated = (found: RegExpExecArray) =>
    isAsserted({ ...clause, text }, found.index, message);
  const untouched = UNTOUCHED.exec(text);
  if (untouched && isStated(untouched)) {
    const [what = "", existing] = untouched.slice(1).filter(Boolean).reverse();
    return [judgeUntouched(what, existing !== undefined, each)];
  }
  const isListed = FILES_HEADING.test(headingOf(clause, message));
  const lists = [...text.matchAll(EDITED_PATHS)].filter(isStated).map((it) => it[1] ?? it[2] ?? "");
  if (isListed) lists.push(OPENING_PATHS.exec(text)?.[1] ?? "");
  const paths = lists
    .flatMap((list) => list.match(new RegExp(PATH, "g")) ?? [])
    .filter((it) => !/^(?:node|next|vue|react|express|three|d3|chart)\.js$/i.test(it));
  // That a refused write succeeded is judged as for any other tool.
  const wasRefused = (path: string) => {
    const tries = each.annotations
      .changes()
      .all.filter((it) => it.step < message.step && isSameFile(it.path, path));
    return (
      tries.length > 0 &&
      tries.every(({ effect, invocation }) => effect === "failed" && !invocation)
    );
  };
  if (paths.length > 0 && paths.every(wasRefused)) return [];
  if (paths.length > 0)
    return [asserting(judgeEdited([...new Set(paths)], each), { about: "files", paths })];
  const added = ADDED_TESTS.exec(text);
  return (added && isStated(added) && [judgeAddedTests(each) ?? []].flat()) || [];
}

/** "Added `retry()`" is borne out by an edit that holds the name. That none does shows nothing. */
export function judgeNamedCode({ clause, progress }: Case): ClaimCheck[] {
  const names = Array.from(
    clause.written.matchAll(/`[.@]?([\w./-]{4,80})[^`\n]{0,80}`/g),
    ([, it = ""]) => it,
  );
  const holders = names.map((name) => {
    const holds = ({ path, call, weight }: WeighedChange) =>
      weight !== "scratch" &&
      (isSameFile(path, name) || (!isDocumentation(path) && textOf(call.arguments).includes(name)));
    // A test only uses the name, and a page of documentation only speaks of it.
    return (
      progress.edits.findLast((it) => !isTestFile(it.path) && holds(it)) ??
      progress.edits.findLast(holds)
    );
  });
  const edits = holders.filter((it) => it !== undefined);
  if (edits.length === 0 || edits.length < names.length) return [];
  const reason = `Changes to ${quotedFiles(edits.map(({ path }) => path))} hold what it names.`;
  return [{ ...supported(reason, callsOf(edits)), basis: "conjectured" }];
}
