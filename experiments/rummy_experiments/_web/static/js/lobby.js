// Choosing a game to play or a record to replay.

import { confirmFirst } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { newGame } from "./new_game.js";
import { panel } from "./panels.js";
import { transcriptButton } from "./transcript.js";

export async function lobby({ main, api }) {
  const { games, options, open, replays, empty } = await api.get("lobby");
  const side = h("aside", {}, openPanel(api, open), replayPanel(api, replays, empty));
  fill(main, h("div.room.lobby", {}, newGame(api, games, options), side));
}

function clockTime(seconds) {
  const time = new Date(1000 * seconds);
  const isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString([], { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
}

function openPanel(api, games) {
  const items = games.map(({ id, title, over, score, hand, changed_at }) => {
    const close = async () => {
      await api.delete(`games/${id}`).catch((error) => {
        if (error.status !== 404) throw error; // another tab has closed it
      });
      item.remove();
      if (!list.children.length) list.parentElement.remove();
    };
    const stage = `${over ? "Ended in hand" : "Hand"} ${hand} · last played ${clockTime(changed_at)}`;
    const warning = `${stage}. The game, and any hand that you have not downloaded, will be lost.`;
    const ask = () => confirmFirst(`Close ${title}?`, warning, "Close the game", close);
    const about = h(
      "div",
      {},
      h("a", { href: `#/game/${id}` }, title),
      h("p.quiet", {}, score),
      h("p.quiet", {}, stage),
    );
    const item = h("li", {}, about, button("Close", ask, { kind: "subtle", "aria-label": `Close ${title}` }));
    return item;
  });
  const list = h("ul.shelf", {}, items);
  return items.length > 0 && panel("Open games", list);
}

function replayPanel(api, replays, empty) {
  const status = h("p.quiet", { role: "status" });
  const onchange = async ({ target }) => {
    const [file] = target.files;
    target.value = "";
    fill(status, h("span.thinking", {}, `Checking ${file.name}`));
    const { id } = await api.upload(file).finally(() => fill(status));
    location.hash = `#/replay/${id}/0`;
  };
  const items = replays.map(({ id, title }) => h("li", {}, h("a", { href: `#/replay/${id}/0` }, title)));
  return panel(
    "Replay",
    h("ul.shelf", {}, items),
    empty.map((name) => h("p.quiet", {}, `${name} holds no hands.`)),
    h("label.button.plain.upload", {}, "Open a record…", h("input.unseen", { type: "file", onchange })),
    transcriptButton(api),
    status,
    h("p.quiet", {}, "For any hand of a result folder, name the folder: ", h("code", {}, "rummy serve DIR")),
  );
}
