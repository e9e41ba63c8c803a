// Choosing a game to play or a record to replay.

import { fan } from "./cards.js";
import { button, field, fill, h, offer } from "./dom.js";
import { panel } from "./panels.js";

// The six games by their main presets, which also begin the names of their variants.
const GAMES = {
  gin: ["Gin Rummy", "7H 8H 9H"],
  knock: ["Knock Rummy", "AC AD AS"],
  traditional: ["Traditional Rummy", "JC QC KC"],
  "kalooki-51": ["Kalooki 51", "TD JK QD"],
  "kalooki-40": ["Kalooki 40", "QS KS AS"],
  kentucky: ["Kentucky Rummy", "5H 5S 5H"],
};
const FAVOURITES = ["champion", "expert", "planner"];

export async function lobby({ main, api }) {
  const { games, open, replays } = await api.get("lobby");
  const side = h("aside", {}, openPanel(api, open), replayPanel(api, replays));
  fill(main, h("div.room.lobby", {}, newGame(api, games), side));
}

function newGame(api, presets) {
  const last = JSON.parse(localStorage.lastGame ?? "{}");
  const variant = h("select", { name: "variant", onchange: () => choosePreset() });
  const players = h("select", { name: "players", onchange: () => loadChoices() });
  const length = h("select", { name: "length" });
  const seed = h("input", { name: "seed", inputmode: "numeric", placeholder: "random" });
  const [about, opponents, options] = [h("p.about"), h("div.fields"), h("div.fields")];
  const deal = button("Deal", null, { type: "submit", kind: "primary" });
  const status = h(
    "span.quiet.thinking",
    { role: "status" },
    "Loading. A game's first use compiles it, which takes a while",
  );
  const chosen = () => ({ game: variant.value, players: Number(players.value) });

  function chooseGame(game) {
    const variants = presets.filter(({ name }) => name.startsWith(game));
    offer(
      variant,
      variants.map(({ name }) => [name, name]),
      last.game,
    );
    choosePreset();
  }

  function choosePreset() {
    const preset = presets.find(({ name }) => name === variant.value);
    const [fewest, most] = preset.players;
    const counts = Array.from({ length: most - fewest + 1 }, (_, step) => [fewest + step, fewest + step]);
    offer(players, counts, preset.name === last.game && last.players, preset.usual);
    fill(about, `${preset.about}.`);
    loadChoices();
  }

  function setBusy(busy) {
    deal.disabled = busy;
    status.hidden = !busy;
  }

  async function loadChoices() {
    const asked = chosen();
    setBusy(true);
    const choices = await api.post("choices", asked);
    if (JSON.stringify(asked) !== JSON.stringify(chosen())) return;
    const before = [...opponents.querySelectorAll("select")].map((select) => select.value);
    const names = choices.agents.map(({ name }) => [name, name]);
    const seats = Array.from({ length: asked.players - 1 }, (_, at) => {
      const select = offer(h("select", { name: "opponent" }), names, before[at], last.opponents?.[at], ...FAVOURITES);
      choices.agents.forEach((agent, place) => (select.options[place].title = agent.about));
      return field(asked.players > 2 ? `Opponent ${at + 1}` : "Opponent", select);
    });
    const hands = choices.contracts.map((contract, at) => [at + 1, `Hand ${at + 1}: ${contract}`]);
    offer(
      length,
      [["match", "A match"], ...(hands.length ? hands : [["hand", "One hand"]])],
      length.value,
      last.length,
    );
    fill(opponents, seats);
    fill(options, Object.entries(choices.options).map(optionField));
    setBusy(false);
  }

  async function onsubmit(event) {
    event.preventDefault();
    const asked = { ...chosen(), opponents: new FormData(event.target).getAll("opponent") };
    const changed = [...options.querySelectorAll("input")].filter((input) => input.value !== input.defaultValue);
    localStorage.lastGame = JSON.stringify({ ...asked, length: length.value });
    setBusy(true);
    const request = api.post("games", {
      ...asked,
      rules: changed.map((input) => `${input.name}=${input.value}`),
      match: length.value === "match",
      contract: Number(length.value) || null,
      seed: seed.value.trim() || null,
    });
    location.hash = `#/game/${(await request.finally(() => setBusy(false))).id}`;
  }

  const first = Object.keys(GAMES).find((game) => last.game?.startsWith(game)) ?? "gin";
  const tiles = Object.entries(GAMES).map(([game, [title, cards]]) => {
    const radio = {
      type: "radio",
      name: "game",
      value: game,
      checked: game === first,
      onchange: () => chooseGame(game),
    };
    return h("label.tile", {}, h("input", radio), fan(cards.split(" "), { "aria-hidden": "true" }), title);
  });
  chooseGame(first);
  return h(
    "form.felt.new-game",
    { onsubmit },
    h("h1", {}, "Take a seat"),
    h("div.tiles", { role: "radiogroup", "aria-label": "Game" }, tiles),
    about,
    h("div.fields", {}, field("Rules", variant), field("Players", players), field("Play", length), field("Seed", seed)),
    opponents,
    h("details", {}, h("summary", {}, "House rules"), options),
    h("div.deal", {}, deal, status),
  );
}

function optionField([name, value]) {
  return field(name, h("input", { name, value: String(value ?? "none"), required: true, autocapitalize: "off" }));
}

function openPanel(api, games) {
  const items = games.map(({ id, title, over }) => {
    const close = () => api.delete(`games/${id}`).then(() => item.remove());
    const closer = button("Close", close, { kind: "subtle", "aria-label": `Close ${title}` });
    const item = h("li", {}, h("a", { href: `#/game/${id}` }, title), over && h("em.tag", {}, "over"), closer);
    return item;
  });
  return items.length > 0 && panel("Open games", h("ul.shelf", {}, items));
}

function replayPanel(api, replays) {
  const onchange = async ({ target }) => {
    const [file] = target.files;
    target.value = "";
    location.hash = `#/replay/${(await api.upload(file)).id}/0`;
  };
  const items = replays.map(({ id, title }) => h("li", {}, h("a", { href: `#/replay/${id}/0` }, title)));
  return panel(
    "Replay",
    h("ul.shelf", {}, items),
    h("label.button.plain.upload", {}, "Open a record…", h("input.unseen", { type: "file", onchange })),
    h("p.quiet", {}, "For any hand of a result folder, name the folder: ", h("code", {}, "rummy serve DIR")),
  );
}
