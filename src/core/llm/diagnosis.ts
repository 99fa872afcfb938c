// Why a request got no response. Node says why, and a browser has to be asked.
import { ModelError } from "./client.ts";
import { isLoopback, type ModelSettings } from "./settings.ts";

const LASTING = /^(?:ECONNREFUSED|ENOTFOUND)$|CERT|SSL/;
const PROBE_MS = 5000;

/** `mayPass`: the same request could succeed in a moment. */
export async function diagnose(
  cause: unknown,
  address: string,
  settings: ModelSettings,
  pageOrigin?: string,
): Promise<{ error: ModelError; mayPass: boolean }> {
  const blocked = pageOrigin && (await blockedByBrowser(new URL(address), settings, pageOrigin));
  // An overloaded gateway's error page lacks the CORS headers, and so looks like a refusal.
  if (blocked) return { error: blocked, mayPass: blocked.failure === "cors" };
  const inner = cause instanceof Error ? cause.cause : undefined;
  const code = inner instanceof Error && "code" in inner ? String(inner.code) : "";
  const problem = `The connection to ${address} failed${code && ` (${code})`}.`;
  const usual = isLoopback(new URL(address))
    ? "Start the model server, or correct the address."
    : "Check the address and your network.";
  // A question that the user closed leaves the permission open, and the request fails all the same.
  const permission = pageOrigin && (await localAccess(new URL(address)));
  const mayBeBlocked = permission === "denied" || (permission === "prompt" && isHosted(pageOrigin));
  const remedy = mayBeBlocked
    ? `${usual} If the server is running, allow this site local network access.`
    : usual;
  return { error: new ModelError("unreachable", problem, remedy), mayPass: !LASTING.test(code) };
}

async function blockedByBrowser(url: URL, { provider }: ModelSettings, pageOrigin: string) {
  const openLocally = 'open Inquest on this machine with "inquest open".';
  const isRunning = await answersAtAll(url);
  if (!isRunning && isHosted(pageOrigin) && (await localAccess(url)) === "denied") {
    return new ModelError(
      "local_network",
      `The browser does not let this site reach ${url.origin} on your ${isLoopback(url) ? "machine" : "network"}.`,
      `Allow local network access in the site's settings, or ${openLocally}`,
    );
  }
  if (pageOrigin.startsWith("https:") && url.protocol === "http:" && !isLoopback(url)) {
    const problem = `The browser does not let an https page call ${url}, which is plain http.`;
    return new ModelError("mixed_content", problem, `Use an https address, or ${openLocally}`);
  }
  if (isRunning) {
    return new ModelError(
      "cors",
      `The server at ${url.origin} is running, but it does not allow requests from ${pageOrigin} (CORS).`,
      provider === "ollama"
        ? `Quit Ollama, and start it again with: OLLAMA_ORIGINS=${pageOrigin} ollama serve`
        : `In the server's CORS settings, allow the origin ${pageOrigin} and the headers ` +
            "Authorization and Content-Type. Or use the command line, where CORS does not apply.",
    );
  }
  if (!isLoopback(url) || !isHosted(pageOrigin)) return;
  if (/^(?!.*Chrom).*Safari/.test(globalThis.navigator?.userAgent ?? "")) {
    const problem = `Safari does not let a hosted page call ${url.origin}.`;
    return new ModelError("mixed_content", problem, `Use another browser, or ${openLocally}`);
  }
}

const isHosted = (origin = "") => URL.canParse(origin) && !isLoopback(new URL(origin));

const PRIVATE_HOST = /^(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+)+$|\.local$/;

/** Chrome's permission to call this address. It was once one for both kinds, and other browsers have none. */
async function localAccess(url: URL): Promise<PermissionState | undefined> {
  if (!isLoopback(url) && !PRIVATE_HOST.test(url.hostname)) return undefined;
  for (const name of [
    isLoopback(url) ? "loopback-network" : "local-network",
    "local-network-access",
  ]) {
    const status = await globalThis.navigator?.permissions
      ?.query({ name: name as PermissionName })
      .catch(() => undefined);
    if (status) return status.state;
  }
}

/**
 * A browser reports a CORS refusal and a dead server alike, but a `no-cors` request fails only for
 * the second. Browsers insist that such a request follow redirects, so it carries no key or data.
 */
function answersAtAll(url: URL): Promise<boolean> {
  return fetch(url.href, {
    method: "HEAD",
    mode: "no-cors",
    credentials: "omit",
    referrerPolicy: "no-referrer",
    cache: "no-store",
    signal: AbortSignal.timeout(PROBE_MS),
  }).then(
    () => true,
    () => false,
  );
}
