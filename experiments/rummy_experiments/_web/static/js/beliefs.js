// What one seat believes about the others' cards: a grid of the pack for each of them.

import { RANKS, SUITS, rankText, shortName } from "./cards.js";
import { h } from "./dom.js";

function grid(chances, hand) {
  const held = new Set(hand && [...hand.melds.flat(), ...hand.unmelded].map((word) => word.slice(0, 2)));
  const cell = (card) => {
    const percent = Math.round(100 * (chances[card] ?? 0));
    const shade = 10 * Math.sqrt(percent); // most chances are small
    const attributes = {
      "--shade": `${shade}%`,
      class: held.has(card) && "held",
      title: `${shortName(card)}: ${percent}%`,
    };
    return h("td", attributes, percent === 100 ? "✓" : percent || "");
  };
  const suitRow = (suit) => [
    h(`th.named.suit-${suit}`, {}, shortName(`A${suit}`)[1]),
    RANKS.map((rank) => cell(rank + suit)),
  ];
  return h(
    "table.beliefs",
    {},
    h(
      "tr",
      {},
      h("td"),
      RANKS.map((rank) => h("th", {}, rankText(rank))),
    ),
    SUITS.map((suit) => h("tr", {}, suitRow(suit))),
    (chances.JK > 0 || held.has("JK")) && h("tr", {}, h("th.named.suit-K", { title: "Joker" }, "★"), cell("JK")),
  );
}

/** `beliefs` has, for each seat, the chance that it holds each card. Cards that are face up are ringed. */
export function beliefGrids(scene, believer, beliefs) {
  return scene.seats.map(({ name, hand }, seat) => seat !== believer && [h("h3", {}, name), grid(beliefs[seat], hand)]);
}
