// The Train view's calls to the server. Its refusals are written for people, so they are shown whole.

import { AWAY, posting, ServerError } from "../common/api.js";
import { sentence } from "../common/words.js";

export const modelPath = (name) => `models/${encodeURIComponent(name)}`;

export const overview = () => json("train");
export const planOf = (order, signal) => json("train/plan", posting(order, signal));
export const eventsOf = (run) => json(`train/runs/${run}`);
export const deleteModel = (name) => call(modelPath(name), { method: "DELETE" });

export const digitsOf = (run, label, answer, signal) =>
  json(`train/runs/${run}/digits?${new URLSearchParams({ label, answer })}`, { signal });

/** `pixels` are taken as they are, or the server would undo a shift. */
export const guessOf = (run, frame, pixels, signal) =>
  json(`train/runs/${run}/predict?frame=${frame}&normalize=false`, posting({ pixels }, signal));

/** Start a run. Once the server has taken it on, this gives its events, in batches as they come. */
export async function train(order, signal) {
  const response = await call("train", posting(order, signal));
  return batchesIn(response.body.pipeThrough(new TextDecoderStream()).getReader());
}

/** A stream that breaks off simply ends: the caller sees that no last event came. */
async function* batchesIn(reader) {
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    yield lines.filter((line) => line.startsWith("data:")).map((line) => JSON.parse(line.slice(5)));
  }
}

const away = () => Promise.reject(new ServerError(AWAY));

const json = async (path, init) => (await call(path, init)).json().catch(away);

async function call(path, init) {
  const response = await fetch(path, init).catch(away);
  if (response.ok) return response;
  const { status } = response;
  const { detail = AWAY } = await response.json().catch(away);
  throw Object.assign(new ServerError(sentence(detail.replaceAll("`", "")), status < 500), { status });
}
