// Calls to the server. Every failure becomes a Failure, whose message is in plain words.

const PATIENCE_SECONDS = 60;

// "answered" follows any good answer, and "locked" a refused token.
export const server = new EventTarget();

export class Failure extends Error {
  // `isPassing` marks one that is the connection's or the server's, and not the input's.
  constructor(message, { isPassing = false, suggestions = [] } = {}) {
    super(message);
    Object.assign(this, { isPassing, suggestions });
  }
}

export const setToken = (token) => sessionStorage.setItem("token", token.trim());

// With no `body` it is a GET. Bytes are sent as they are, and anything else as JSON.
export async function call(route, options = {}) {
  let last;
  for await (const answer of answers(route, options)) last = answer;
  if (last === undefined) throw notOurs("an empty answer");
  return last;
}

// The objects of an answer, one on each line. It gives up when nothing has come for `seconds`.
export async function* answers(route, { body, query = {}, signal, seconds = PATIENCE_SECONDS }) {
  const silence = new AbortController();
  let timer;
  const restartTimer = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), seconds * 1000);
  };
  try {
    restartTimer();
    const response = await send(route, body, query, AbortSignal.any([silence.signal, signal].filter(Boolean)));
    if (!response.ok) throw await refusal(response);
    for await (const line of lines(response)) {
      restartTimer();
      const answer = JSON.parse(line);
      if (answer.error) throw new Failure(answer.error.message);
      server.dispatchEvent(new Event("answered"));
      yield answer;
    }
  } catch (error) {
    if (error instanceof Failure || signal?.aborted) throw error;
    if (error instanceof SyntaxError) throw notOurs("a page that is not ontosim’s");
    const message = silence.signal.aborted
      ? `The server has not answered for ${seconds} seconds.`
      : "The server cannot be reached. Check that it is running.";
    throw new Failure(message, { isPassing: true });
  } finally {
    clearTimeout(timer);
  }
}

function send(route, body, query, signal) {
  const headers = {};
  const token = sessionStorage.getItem("token");
  // A header holds bytes, so the token goes as UTF-8, as it does from curl.
  if (token) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`;
  const isJson = body && !(body instanceof ArrayBuffer);
  if (isJson) headers["Content-Type"] = "application/json";
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  const address = `v1/${route}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
  return fetch(address, { method: body ? "POST" : "GET", headers, body: isJson ? JSON.stringify(body) : body, signal });
}

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const pieces = read.value.split("\n");
    pieces[0] = unfinished + pieces[0];
    unfinished = pieces.pop();
    yield* pieces.filter((piece) => piece.trim());
  }
  if (unfinished.trim()) yield unfinished;
}

async function refusal(response) {
  const error = await response.json().then((answer) => answer?.error, () => null);
  if (!error?.message) {
    if (response.status === 500) return new Failure("The server failed on this request. Its terminal shows why.");
    return notOurs(`an error page (${response.status})`);
  }
  if (response.status === 401) {
    server.dispatchEvent(new Event("locked"));
    const message = sessionStorage.getItem("token") ? "That token is wrong." : "Enter the server’s token above.";
    return new Failure(message, { isPassing: true });
  }
  return new Failure(error.message, { isPassing: error.code === "busy", suggestions: error.suggestions });
}

const notOurs = (what) =>
  new Failure(`The server, or a proxy in front of it, sent ${what}.`, { isPassing: true });
