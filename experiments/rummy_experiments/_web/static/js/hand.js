// The player's own cards: their order, which are picked, and which are set aside toward an opening.

import { byRank, bySuit, face, fan } from "./cards.js";
import { h } from "./dom.js";
import { isShortcut } from "./input.js";

const ORDERS = ["melds", "rank", "suit"];

export class Hand {
  order = ORDERS.find((order) => order === localStorage.sort) ?? ORDERS[0];

  get nextOrder() {
    return ORDERS[(ORDERS.indexOf(this.order) + 1) % ORDERS.length];
  }

  sort() {
    localStorage.sort = this.order = this.nextOrder;
  }

  /** Start again from a scene. A slot is one card in the hand, and is told from its twin by its key. */
  deal(scene) {
    const { melds, unmelded } = scene.seats[scene.seat].hand;
    const copies = {};
    const slot = (word) => {
      const card = word.slice(0, 2);
      return { card, key: `${card} ${(copies[card] = (copies[card] ?? 0) + 1)}` };
    };
    this.scene = scene;
    this.melds = melds.map((meld) => meld.map(slot));
    this.loose = unmelded.map(slot);
    this.clear();
  }

  clear() {
    this.picked = [];
    this.aside = [];
  }

  /** The card that is picked, if just one is. */
  get single() {
    return this.picked.length === 1 ? this.picked[0].card : null;
  }

  /** Whether the player has begun to choose melds. */
  get isMelding() {
    return this.picked.length > 1 || this.aside.length > 0;
  }

  /** Pick or put back some slots. Only a game with a table has a use for several at once. */
  toggle(slots) {
    const others = this.scene.has_table ? this.picked.filter((slot) => !slots.includes(slot)) : [];
    this.picked = slots.every((slot) => this.picked.includes(slot)) ? others : [...others, ...slots];
  }

  /** `refusal` is why the melds so far cannot go down yet. */
  setAside({ cards, refusal }) {
    this.aside.push({ words: cards, refusal, slots: this.picked });
    this.picked = [];
  }

  /** `onPick(slots)` is given while cards may be picked. `hinted` is a card to point out. */
  draw(onPick, hinted) {
    const held = (slots) => slots.filter((slot) => !this.aside.some((meld) => meld.slots.includes(slot)));
    const sorted = (order) => held([...this.melds.flat(), ...this.loose]).sort((a, b) => order(a.card, b.card));
    const cards = (slots) =>
      h(
        "span.fan",
        {},
        slots.map((slot) => this.#card(slot, onPick, hinted)),
      );
    const group = (slots, caption) => slots.length > 0 && h("div.group", {}, cards(slots), caption);
    const meld = (slots, at) => {
      const name = this.scene.seats[this.scene.seat].hand.meld_names[at];
      const pickable = onPick && this.scene.has_table;
      const attributes = { type: "button", onclick: () => onPick(slots), "data-key": `meld ${slots[0]?.key}` };
      return group(slots, pickable ? h("button.brace", attributes, "pick meld") : h("span.brace", {}, name));
    };
    const groups =
      this.order === "melds"
        ? [this.melds.map(held).map(meld), group(held(this.loose))]
        : group(sorted(this.order === "rank" ? byRank : bySuit));
    const aside = this.aside.map(({ words }) => h("div.group.aside", {}, fan(words), h("span.brace", {}, "set aside")));
    return h("div.hand", { role: "group", "aria-label": "Your hand" }, aside, groups);
  }

  #card(slot, onPick, hinted) {
    const moves = this.scene.moves.filter((move) => move.card === slot.card);
    const { label, wins, kind } = (onPick && moves.find((move) => move.kind !== "discard")) || {};
    const first = slot.key.endsWith(" 1");
    const states = {
      fresh: first && this.scene.fresh.includes(slot.card),
      hinted: first && slot.card === hinted,
      wins,
      owed: first && slot.card === this.scene.owed,
      stuck: onPick && !moves.length && this.scene.moves.some((move) => move.kind === "discard"),
    };
    return face(slot.card, {
      class: Object.keys(states)
        .filter((state) => states[state])
        .join(" "),
      title: label,
      onclick: onPick && (() => onPick([slot])),
      "aria-pressed": onPick && String(this.picked.includes(slot)),
      "data-mark": kind,
      "data-key": slot.key,
    });
  }
}

/** The arrow keys move along the hand, or along the cards of the pile that may be taken. */
export function walkHand(event) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const cards = [...document.querySelectorAll(".hand button.card, .discards button.card")];
  if (!step || !cards.length || !isShortcut(event)) return;
  const at = cards.indexOf(document.activeElement);
  cards.at(at < 0 ? Math.min(step, 0) : (at + step) % cards.length).focus();
  event.preventDefault();
}
