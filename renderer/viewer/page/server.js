// Calls to the server.

/** The server's answer that it will not do something, and why. */
export class Refusal extends Error {}

/** @param {string} name @param {object} values */
export async function post(name, values) {
  const response = await fetch("call", { method: "POST", body: JSON.stringify({ call: name, ...values }) });
  if (!response.ok) throw new Error(await response.text(), { cause: response.status });
  return response;
}

/** @param {string} name @param {object} [values] @returns {Promise<any>} */
export async function ask(name, values = {}) {
  const answer = await (await post(name, values)).json();
  if (answer.refused) throw new Refusal([answer.refused, answer.help].filter(Boolean).join("\n"));
  return answer;
}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {{ gesture: string, values: object, answer: Promise<any> } | null} */
let waiting = null;
let unanswered = 0;

/** Whether a call that changes something is still on its way. */
export function isSending() {
  return unanswered > 0;
}

/**
 * Makes a call after all earlier ones. While it waits, a later call of the same gesture takes its place.
 * @param {string} name
 * @param {Record<string, unknown>} [values]
 * @returns {Promise<any>}
 */
export function send(name, values = {}) {
  const gesture = typeof values.gesture === "string" ? `${name} ${values.gesture}` : "";
  if (gesture && waiting?.gesture === gesture) {
    waiting.values = values;
    return waiting.answer;
  }
  const start = () => {
    if (waiting === call) waiting = null;
    return ask(name, call.values);
  };
  /** @type {NonNullable<typeof waiting>} */
  const call = { gesture, values, answer: queue.then(start) };
  waiting = call;
  unanswered++;
  queue = call.answer.catch(() => {}).then(() => unanswered--);
  return call.answer;
}

/** Makes `task` run one at a time. Calls made meanwhile become one more run. @param {() => Promise<unknown>} task */
export function oneAtATime(task) {
  /** @type {Promise<unknown>} */
  let running = Promise.resolve();
  let isQueued = false;
  const start = () => {
    isQueued = false;
    return task();
  };
  return () => {
    if (!isQueued) running = running.then(start, start);
    isQueued = true;
    return running;
  };
}

/** @param {unknown} error */
export function reasonOf(error) {
  return error instanceof Error ? error.message : String(error);
}
