import { run } from "../../support/process.ts";

/** An audit that finds something exits with 1. Bad input exits with 2. */
export function node(...args: string[]): string {
  const { status, stdout, stderr } = run(process.execPath, args);
  const complaints = stderr.replace(/^inquest: .*--keep-secrets turns this off\.\n/m, "");
  if (status > 1 || complaints) throw new Error(`Exit ${status}. ${stderr}`);
  return stdout.trim();
}

export function auditedCount(cli: string, ...args: string[]): string {
  const count = /^Audited ([\d,]+) runs/m.exec(node(cli, "audit", ...args))?.[1];
  return count?.replaceAll(",", "") ?? "no count";
}
