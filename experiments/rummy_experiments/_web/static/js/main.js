// The address says which screen is shown, so a reload keeps it: #/game/ID, #/replay/ID/HAND?step=…,
// #/retry/ID/HAND?seat=…, or the lobby.

import { Refusal, server } from "./api.js";
import { prose } from "./cards.js";
import { closeDialogs } from "./dialogs.js";
import { fill, h, link, notice, setHeader, setTools } from "./dom.js";
import { listen } from "./input.js";
import { lobby } from "./lobby.js";
import { play } from "./play.js";
import { replay } from "./replay.js";
import { retry } from "./retry.js";

const main = document.querySelector("main");
let visit = new AbortController();

async function route() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const [, screen, id, hand, query] = location.hash.match(/^#\/(game|replay|retry)\/(\w+)(?:\/(\d+))?(?:\?(.*))?$/) ?? [];
  notice();
  closeDialogs();
  setHeader();
  setTools();
  fill(main, h("p.interlude.thinking", {}, "Setting the table"));
  try {
    const show = { game: play, replay, retry }[screen] ?? lobby;
    await show({ main, api: server(signal), signal, id, hand: Number(hand ?? 0), query: new URLSearchParams(query) });
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) throw error;
    fill(main, h("div.interlude", {}, h("p", {}, `${error.message}.`), link("Back to the lobby", "#/", "primary")));
  }
}

addEventListener("hashchange", route);

addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) notice(prose(event.reason.message));
  else if (event.reason?.name !== "AbortError") return;
  event.preventDefault();
});

listen();
route();
