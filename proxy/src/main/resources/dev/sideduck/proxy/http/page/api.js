// The page polls. A browser has six connections to a host, and an open stream in each tab would use them up.

const PATIENCE_SECONDS = 4;

// A URL that holds a user and a password cannot be fetched, so they are left out.
const base = location.origin + location.pathname;

/** No word came from Sideduck itself. */
export class NoAnswer extends Error {}

/** Resolves to a successful response. */
export async function send(method, path, body, signal) {
  const headers = {"Content-Type": "application/json"};
  const response = await fetch(`${base}v1/${path}`, {method, headers, body: JSON.stringify(body), signal});
  if (response.ok) return response;
  if (response.headers.get("Content-Type")?.startsWith("application/problem+json")) {
    throw new Error((await response.json()).detail);
  }
  throw new NoAnswer(`A proxy in front of Sideduck answered ${response.status}.`);
}

/** Puts the browser's own failures into plain words. */
export function explained(failure) {
  if (failure.name === "TimeoutError") return new NoAnswer(`Sideduck did not answer within ${PATIENCE_SECONDS} seconds.`);
  if (failure instanceof SyntaxError) return new NoAnswer("Something other than Sideduck answered.");
  return failure instanceof TypeError ? new NoAnswer("The connection to Sideduck failed.") : failure;
}

export function call(method, path, body) {
  return send(method, path, body, AbortSignal.timeout(PATIENCE_SECONDS * 1000))
    .then(response => response.json())
    .catch(failure => Promise.reject(explained(failure)));
}

/** Asks again and again while the tab is visible. Returns a function that asks at once. */
export function poll(path, seconds, draw, fail) {
  let timer;
  let latest = 0;
  async function refresh() {
    clearTimeout(timer);
    const turn = ++latest;
    if (document.hidden) return;
    const [result] = await Promise.allSettled([call("GET", path)]);
    if (turn !== latest) return;
    timer = setTimeout(refresh, seconds * 1000);
    if (result.status === "fulfilled") draw(result.value);
    else fail(result.reason);
  }
  document.addEventListener("visibilitychange", refresh);
  refresh();
  return refresh;
}
