// Calls to the server. Paths start from this file's own address, so they hold under a proxy's
// prefix, and in another site's page.

import { refusal, sentence } from "./words.js";

const SERVER = new URL("../../", import.meta.url);
const PATIENCE_MS = 60_000; // a large photo on a slow line
export const AWAY = "The server isn't answering. Check that it is running.";
const BUSY = "The server is busy just now.";
const TIMED_OUT = 408;

export class ServerError extends Error {
  /** `lasting`: asking again would get the same answer. */
  constructor(message, lasting = false) {
    super(message);
    this.lasting = lasting;
  }
}

const asJson = (response) => response.json();

export const get = (path) => request(path, {}, asJson);

/** `input` is a file, a JSON body, or pixels as a flat list or as rows. Null options are left out. */
export function post(path, input, options, signal) {
  const body = Array.isArray(input) ? { pixels: input } : input;
  return request(withQuery(path, options), posting(body, signal), asJson);
}

/** One page of a file, as the server sees it: browsers show few formats, and some sideways. */
export function pictureOf(file, page, signal) {
  return request(withQuery("picture", { page }), posting(file, signal), async (response) => {
    const header = (name) => Number(response.headers.get(`X-Page-${name}`));
    const size = [header("Width"), header("Height")];
    return { picture: await response.blob(), pages: header("Count"), size };
  });
}

export const workbookOf = (tables) => request("workbook", posting({ tables }), (response) => response.blob());

function withQuery(path, options) {
  const given = Object.entries(options).filter(([, value]) => value !== null);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export function posting(body, signal) {
  const isFile = body instanceof Blob;
  return {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
    signal,
  };
}

async function request(url, init, unpack) {
  const stop = new AbortController();
  init.signal?.addEventListener("abort", () => stop.abort());
  if (init.signal?.aborted) stop.abort();
  const timer = setTimeout(() => stop.abort(), PATIENCE_MS);
  const file = init.body instanceof Blob ? init.body : null;
  let response, detail;
  try {
    response = await fetch(new URL(url, SERVER), { ...init, signal: stop.signal });
    if (response.ok) return await unpack(response);
    ({ detail } = await response.json());
  } catch {
    // A proxy answers in HTML, both for a server that is away and for a body over its own limit.
    if (response?.status !== 413) throw await silence(file);
  } finally {
    clearTimeout(timer);
  }
  const { status } = response;
  if (status === 503) throw new ServerError(BUSY);
  const lasting = status < 500 && status !== TIMED_OUT;
  throw new ServerError(file && lasting ? refusal(file, status, detail) : sentence(detail ?? AWAY), lasting);
}

/** A dropped folder, or a file deleted since it was chosen, fails just as a missing server does. */
async function silence(file) {
  try {
    await file?.slice(0, 1).arrayBuffer();
    return new ServerError(AWAY);
  } catch {
    return new ServerError(`“${file.name}” can't be opened. Choose the file again.`, true);
  }
}
