// The lobby's form for a new game. The browser remembers what was chosen in it, but for the seed.

import { Refusal } from "./api.js";
import { fan } from "./cards.js";
import { button, field, fill, h, offer } from "./dom.js";
import { HouseRules } from "./house_rules.js";

// The cards on a game's tile, by the name of its main preset or its base.
const EMBLEMS = {
  gin: "7H 8H 9H",
  knock: "AC AD AS",
  traditional: "JC QC KC",
  "kalooki-51": "TD JK QD",
  "kalooki-40": "QS KS AS",
  kentucky: "5H 5S 5H",
  basic: "4C 5C 6C",
  "rummy-500": "5D 5C 5S",
  "contract-rummy": "9C 9D 9H",
  romme: "JK QH KH",
  indian: "8S 9S JK",
};
const FAVOURITES = ["champion", "expert", "planner"];

export function newGame(api, presets, schemas) {
  const last = JSON.parse(localStorage.lastGame ?? "{}");
  const variant = h("select", { name: "variant", onchange: () => choosePreset() });
  const players = h("select", { name: "players", onchange: () => loadTable() });
  const length = h("select", { name: "length" });
  const seed = h("input", { name: "seed", autocomplete: "off", inputmode: "numeric", placeholder: "random" });
  const houseRules = new HouseRules(schemas, last.rules ?? {}, () => loadAgents());
  const [about, opponents, problem] = [h("p.about"), h("div.fields"), h("p.problem", { role: "status" })];
  const deal = button("Deal", null, { type: "submit", kind: "primary" });
  const status = h("span.quiet.thinking", {}, "Loading. A game's first use compiles it, which takes a while");
  const table = () => ({ game: variant.value, players: Number(players.value) });
  const chosen = () => ({ ...table(), rules: houseRules.changes });
  const seated = () => [...opponents.querySelectorAll("select")].map((select) => select.value);
  const isStill = (asked, now) => JSON.stringify(asked) === JSON.stringify(now);

  function chooseGame(game) {
    const variants = presets.filter(({ tile }) => tile === game).map(({ name }) => [name, name]);
    offer(variant, variants, last.game);
    choosePreset(true);
  }

  function choosePreset(isAnotherGame) {
    const preset = presets.find(({ name }) => name === variant.value);
    const counts = preset.players.map((count) => [count, count]);
    offer(players, counts, isAnotherGame ? preset.name === last.game && last.players : players.value, preset.usual);
    fill(about, `${preset.about}.`);
    loadTable();
  }

  function setBusy(busy) {
    deal.disabled = busy;
    status.hidden = !busy;
  }

  /** The options, lengths and agents of a preset at a size of table. */
  async function loadTable() {
    const asked = table();
    setBusy(true);
    const choices = await api.post("choices", asked).catch((error) => {
      status.hidden = true;
      fill(problem, `${error.message}. `, button("Try again", loadTable));
    });
    if (!choices || !isStill(asked, table())) return;
    const hands = choices.contracts.map((contract, at) => [at + 1, `Hand ${at + 1}: ${contract}`]);
    const lengths = [["match", "A match"], ...(hands.length ? hands : [["hand", "One hand"]])];
    offer(length, lengths, length.value, last.length);
    houseRules.show(choices.options, choices.optional);
    offerAgents(choices.agents);
    if (houseRules.changes.length) await loadAgents();
    if (isStill(asked, table())) setBusy(false);
  }

  /** The agents that can play with the house rules, or else why nobody can. */
  async function loadAgents() {
    const asked = chosen();
    const { agents, error } = await api.post("choices", asked).catch((error) => ({ error }));
    if (!isStill(asked, chosen())) return;
    if (error) fill(problem, `${houseRules.reworded(error.message)}.`);
    else offerAgents(agents);
  }

  function offerAgents(agents) {
    const [before, names] = [seated(), agents.map(({ name }) => name)];
    const lost = [...new Set(before)].filter((name) => !names.includes(name));
    fill(problem, lost.length > 0 && `${lost.join(" and ")} cannot play these rules, so another agent is seated.`);
    const count = table().players - 1;
    const offered = [...opponents.querySelectorAll("option")].map((option) => option.value);
    if (isStill(offered, Array(count).fill(names).flat())) return; // a list may be open
    const seats = Array.from({ length: count }, (_, at) => {
      const pairs = names.map((name) => [name, name]);
      const select = offer(h("select", { name: "opponent" }), pairs, before[at], last.opponents?.[at], ...FAVOURITES);
      agents.forEach((agent, place) => (select.options[place].title = agent.about));
      return field(count > 1 ? `Opponent ${at + 1}` : "Opponent", select);
    });
    fill(opponents, seats);
  }

  async function onsubmit(event) {
    event.preventDefault();
    const asked = { ...chosen(), opponents: seated() };
    localStorage.lastGame = JSON.stringify({ ...asked, rules: houseRules.typed, length: length.value });
    setBusy(true);
    try {
      const size = { match: length.value === "match", contract: Number(length.value) || null };
      const dealt = { ...asked, ...size, seed: seed.value.trim() || null };
      location.hash = `#/game/${(await api.post("games", dealt)).id}`;
    } catch (error) {
      setBusy(false);
      if (error instanceof Refusal) error.message = houseRules.reworded(error.message);
      throw error;
    }
  }

  // A game from a file comes first, and is chosen unless another such game was played last.
  const games = presets.filter(({ name, tile }) => name === tile);
  const own = presets.filter(({ name, base }) => name !== base);
  const first = ((own.length ? own : presets).find(({ name }) => name === last.game) ?? games[0]).tile;
  const tiles = games.map(({ name, base, title }) => {
    const radio = { type: "radio", name: "game", value: name, checked: name === first };
    const emblem = fan((EMBLEMS[base] ?? "4D 5D 6D").split(" "), { "aria-hidden": "true" });
    return h("label.tile", {}, h("input", { ...radio, onchange: () => chooseGame(name) }), emblem, title);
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
    houseRules.element,
    h("div.deal", {}, problem, deal, status),
  );
}
