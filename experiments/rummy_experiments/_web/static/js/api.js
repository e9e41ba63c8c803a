// Asking the server.

export class Refusal extends Error {
  constructor(message, status) {
    super(message[0].toUpperCase() + message.slice(1));
    this.status = status;
  }
}

/** Requests for one screen. Once `signal` says that the screen has been left, no answer comes. */
export function server(signal) {
  async function ask(path, options) {
    const response = await fetch(`api/${path}`, { ...options, signal }).catch((error) => {
      throw signal.aborted ? error : new Refusal("the server does not answer: is rummy serve still running?");
    });
    if (response.ok) return response.json();
    const { detail } = await response.json().catch(() => ({}));
    throw new Refusal(detail ?? "the server failed: its terminal says why", response.status);
  }
  const headers = { "Content-Type": "application/json" };
  return {
    get: (path, query) => ask(query ? `${path}?${new URLSearchParams(query)}` : path),
    post: (path, body = {}) => ask(path, { method: "POST", headers, body: JSON.stringify(body) }),
    // A slice has no type, so a file that is named .json is not taken for a request in JSON.
    upload: (file) => ask(`replays?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file.slice() }),
    delete: (path) => ask(path, { method: "DELETE" }),
  };
}
