// Calls to the server. Paths are relative, so the page works under a proxy's prefix.

const PATIENCE_MS = 60_000; // a large photo on a slow line
const AWAY = "The server isn't answering. Check that it is running.";

export class ServerError extends Error {}

export const get = (path) => request(path, {});

/** `input` is an image file, or pixels as a flat list or as rows. Null options are left out. */
export function post(path, input, options, signal) {
  const given = Object.entries(options).filter(([, value]) => value !== null);
  const isFile = input instanceof Blob;
  return request(given.length ? `${path}?${new URLSearchParams(given)}` : path, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? input : JSON.stringify({ pixels: input }),
    signal,
  });
}

async function request(url, init) {
  const stop = new AbortController();
  init.signal?.addEventListener("abort", () => stop.abort());
  const timer = setTimeout(() => stop.abort(), PATIENCE_MS);
  let response, answer;
  try {
    response = await fetch(url, { ...init, signal: stop.signal });
    answer = await response.json();
  } catch {
    // A proxy answers in HTML, both for a server that is away and for a body over its own limit.
    throw new ServerError(response?.status === 413 ? "That image is too large to send." : AWAY);
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw new ServerError(answer?.detail ?? AWAY);
  return answer;
}
