// Card faces, drawn as SVG on a 100 by 140 grid, and card names in text.

import { h, svg } from "./dom.js";

export const RANKS = [..."A23456789TJQK"];
export const SUITS = [..."SHCD"];

const SYMBOLS = { S: "♠", H: "♥", C: "♣", D: "♦" };
const SUIT_NAMES = { S: "spades", H: "hearts", C: "clubs", D: "diamonds" };
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };

// Each shape is 20 across, around the origin.
const SHAPES = {
  S: "M0-10C3-5 9.5-2 9.5 3A4.6 4.6 0 0 1 1.2 5Q1.6 8.5 4 10H-4Q-1.6 8.5-1.2 5A4.6 4.6 0 0 1-9.5 3C-9.5-2-3-5 0-10Z",
  H: "M0 10C-3 4.5-9.6 1-9.6-4.5A4.9 4.9 0 0 1 0-5.4A4.9 4.9 0 0 1 9.6-4.5C9.6 1 3 4.5 0 10Z",
  C: "M1.1 4.6Q1.5 8.5 4 10H-4Q-1.5 8.5-1.1 4.6A4.6 4.6 0 1 1-3.3-2.1A4.7 4.7 0 1 1 3.3-2.1A4.6 4.6 0 1 1 1.1 4.6Z",
  D: "M0-10.5Q3.5-4.5 8 0Q3.5 4.5 0 10.5Q-3.5 4.5-8 0Q-3.5-4.5 0-10.5Z",
  star: "M0-10 2.6-3.4 9.6-3 4.2 1.5 6 8.3 0 4.5-6 8.3-4.2 1.5-9.6-3-2.6-3.4Z",
  K: "M-8 7-10-4-4.5 0 0-6 4.5 0 10-4 8 7ZM-.7-5V-7.5H-2.4V-8.8H-.7V-10.5H.7V-8.8H2.4V-7.5H.7V-5Z",
  Q: "M-7 7-10.5-4-5.5 1-5-7-1.8 0 0-9 1.8 0 5-7 5.5 1 10.5-4 7 7Z",
  J: "M0-10Q5-4 1.8 2Q5-4 9-1.5Q11 1.5 7.5 4Q6 1.5 3 4.5L4 8H-4L-3 4.5Q-6 1.5-7.5 4Q-11 1.5-9-1.5Q-5-4-1.8 2Q-5-4 0-10Z",
};

// For each number, the heights of the pips in the side columns and in the middle one.
const PIPS = {
  2: [[], [34, 106]],
  3: [[], [34, 70, 106]],
  4: [[34, 106], []],
  5: [[34, 106], [70]],
  6: [[34, 70, 106], []],
  7: [[34, 70, 106], [52]],
  8: [
    [34, 70, 106],
    [52, 88],
  ],
  9: [[34, 58, 82, 106], [70]],
  T: [
    [34, 58, 82, 106],
    [46, 94],
  ],
};

export const rankText = (card) => (card[0] === "T" ? "10" : card[0]);
export const shortName = (card) => (card === "JK" ? "Joker" : rankText(card) + SYMBOLS[card[1]]);
const fullName = (card) => (card === "JK" ? "joker" : `${RANK_NAMES[card[0]] ?? card[0]} of ${SUIT_NAMES[card[1]]}`);

function shape(name, x, y, scale, attributes = {}) {
  return svg("path", { d: SHAPES[name], transform: `translate(${x} ${y}) scale(${scale})`, ...attributes });
}

function middle(card) {
  const [rank, suit] = card;
  if (rank === "A") return shape(suit, 50, 72, 2.1);
  if (rank in PIPS) {
    const [sides, centre] = PIPS[rank];
    const places = [...sides.flatMap((y) => [38, 62].map((x) => [x, y])), ...centre.map((y) => [50, y])];
    return places.map(([x, y]) => shape(suit, x, y, y > 70 ? -0.8 : 0.8));
  }
  const frame = svg("rect", { class: "frame", x: 30, y: 24, width: 40, height: 92, rx: 4 });
  if (card === "JK") return [frame, shape("star", 50, 70, 1.7), [42, 98].map((y) => gold("star", y, 0.8))];
  return [frame, gold(rank, 54, 1.5), shape(suit, 50, 89, 1.3)];
}

const gold = (name, y, scale) => shape(name, 50, y, scale, { class: "gilt" });

function corner(card, transform) {
  const rank = card === "JK" ? "JK" : rankText(card);
  const narrow = rank.length > 1 && { textLength: 25, lengthAdjust: "spacingAndGlyphs" };
  const suit = shape(card === "JK" ? "star" : card[1], 16, 44, 0.95);
  return svg("g", { transform }, svg("text", { x: 16, y: 29, ...narrow }, rank), suit);
}

/** A card, from a word such as 7H or JK=8H. With `onclick` it is a button. */
export function face(word, attributes = {}) {
  const [card, standsFor] = word.split("=");
  const name = fullName(card) + (standsFor ? ` as ${fullName(standsFor)}` : "");
  const art = [
    corner(card),
    svg("g", { class: "ornate" }, corner(card, "rotate(180 50 70)"), middle(card)),
    shape(card === "JK" ? "star" : card[1], 68, 100, 2.3, { class: "plain" }),
  ];
  const role = attributes.onclick ? { type: "button" } : { role: "img" };
  return h(
    `${attributes.onclick ? "button" : "span"}.card.suit-${card[1]}`,
    { ...role, "aria-label": name, "data-card": card, ...attributes },
    svg("svg", { viewBox: "0 0 100 140", "aria-hidden": "true" }, art),
    standsFor && h("span.stands-for", {}, shortName(standsFor)),
  );
}

export const back = () => h("span.card.back");

/** Cards that overlap in a row. */
export function fan(words, attributes = {}) {
  return (
    words.length > 0 &&
    h(
      "span.fan",
      attributes,
      words.map((word) => face(word)),
    )
  );
}

/** The server's text, with each card in it as a rank and a coloured suit. */
export function prose(text) {
  const pieces = text.split(/\b(JK|[A2-9TJQK][CDHS])\b/);
  return pieces.map((piece, at) => (at % 2 ? h(`b.named.suit-${piece[1]}`, {}, shortName(piece)) : piece));
}

const places = (card) => (card === "JK" ? [13, 4] : [RANKS.indexOf(card[0]), SUITS.indexOf(card[1])]);
export const byRank = (a, b) => places(a)[0] - places(b)[0] || places(a)[1] - places(b)[1];
export const bySuit = (a, b) => places(a)[1] - places(b)[1] || places(a)[0] - places(b)[0];
