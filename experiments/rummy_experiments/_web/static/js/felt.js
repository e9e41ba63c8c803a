// The table itself, drawn from a scene. It is the same in play and in a replay.

import { back, face, fan, prose } from "./cards.js";
import { h, number, signed } from "./dom.js";

const LARGE_HAND = 20;

function plate(scene, seat) {
  const { name, notes, total, hand, size, is_out } = scene.seats[seat];
  const count = is_out ? [] : (hand?.count.split(", ") ?? [`${size} card${size === 1 ? "" : "s"}`]);
  return h(
    "div.plate",
    { class: seat === scene.mover && "to-move", "data-seat": seat },
    h("strong", { title: name }, name),
    scene.match && h("span.total", { title: "Match total" }, number(total)),
    h("span.notes", {}, [...count, ...notes].map((note) => note.replaceAll(" ", "\u00a0")).join("\u00a0· ")),
  );
}

/** A hand that is only looked at: its melds, any lay-offs, and the rest. */
export function spread({ melds, laid_off, unmelded }) {
  return h(
    "div.spread",
    {},
    melds.map((meld) => fan(meld, { class: "melded" })),
    fan(laid_off, { class: "laid-off", title: "Laid off" }),
    fan(unmelded),
  );
}

function opponent(scene, seat) {
  const { size, known, hand, is_out } = scene.seats[seat];
  const backs = size > known.length && h("span.fan.backs", {}, Array.from({ length: size - known.length }, back));
  const cards = hand ? spread(hand) : h("div.spread", {}, backs, fan(known, { title: "Seen to be taken" }));
  const attributes = { class: is_out && "out", "data-zone": `seat ${seat}` };
  return h("section.opponent", attributes, plate(scene, seat), (hand || !is_out) && cards);
}

/** Something on the table. It is a button while it is `lit`, and otherwise a click may ask why it is not. */
function target(selector, label, { lit, onclick } = {}, ...children) {
  const attributes = lit ? { type: "button", onclick, class: "legal" } : { role: "group", onclick };
  const names = { "aria-label": label, "data-key": label, "data-zone": label };
  return h(`${lit ? "button" : "div"}.${selector}`, { ...attributes, ...names }, children);
}

/** The whole pile, top card last. With `onPileCard` each card takes its own clicks, and those that are lit are buttons. */
function spreadPile(scene, onPileCard) {
  const cards = scene.pile.map((card, at) => {
    const { lit, onclick, title, hinted } = onPileCard?.(at) ?? {};
    if (!lit) return Object.assign(face(card), { onclick });
    return face(card, { onclick, title, class: hinted && "hinted", "data-key": `pile ${card}` });
  });
  return cards.length ? h("span.fan", {}, cards) : h("span.stack");
}

function piles(scene, { onStock, onPile, onPileCard }) {
  const stock = h("span.stack", {}, scene.stock > 0 && back());
  const stacked = () => scene.pile.slice(-3).map((card) => face(card));
  const top = scene.deep_takes ? spreadPile(scene, onPileCard) : h("span.stack", {}, stacked());
  const caption = `Discards · ${scene.pile.length}${scene.deep_takes && scene.pile.length > 3 ? ", top card last" : ""}`;
  return h(
    "div.piles",
    {},
    scene.cut && target("pile.cut", "Cut card", {}, h("span.stack", {}, face(scene.cut)), h("span.caption", {}, "Cut")),
    target("pile.stock", "Stock", onStock, stock, h("span.caption", {}, `Stock · ${scene.stock}`)),
    target("pile.discards", "Discards", onPileCard ? {} : onPile, top, h("span.caption", {}, caption)),
  );
}

function melds(scene, { onMeld }) {
  const drawn = scene.table.map(({ cards, owner }, place) => {
    const caption = h("span.caption", {}, h("b", {}, place), scene.seats[owner].name);
    return target("meld", `Meld ${place}`, onMeld?.(place), fan(cards), caption);
  });
  return drawn.length > 0 && h("div.melds", {}, drawn);
}

function showdown(scene, buttons) {
  const { headline, seats, closing } = scene.showdown;
  const rows = seats.map(({ hand, score, won, lines, absence }, seat) =>
    h(
      "li",
      { class: won && "won" },
      h("h3", {}, scene.seats[seat].name),
      h("span.score", {}, signed(score)),
      absence ? h("p.spread", {}, absence[0].toUpperCase() + absence.slice(1)) : spread(hand),
      h(
        "div.lines",
        {},
        lines.map((line) => h("p", {}, prose(line))),
      ),
    ),
  );
  const lines = closing.map((line) => h("p.closing", {}, line));
  const actions = buttons && h("div.actions", {}, buttons);
  const top = h("div.verdict", {}, h("h2", {}, headline), actions);
  return h("section.showdown", { class: seats.length > 3 && "crowded" }, top, lines, h("ul", {}, rows));
}

/**
 * What lies on the felt. `own` is the viewer's hand with its controls, and `buttons` follow a showdown.
 * `onStock`, `onPile`, `onPileCard(at)` and `onMeld(place)` are what `target` takes for each.
 */
export function felt(scene, parts) {
  const drawn = layout(scene, parts).filter(Boolean);
  for (const card of drawn.flatMap((part) => [...part.querySelectorAll("[data-card]")])) {
    if (!scene.wild.includes(card.dataset.card) || card.dataset.card === "JK") continue;
    card.classList.add("wild");
    card.ariaLabel += ", wild";
  }
  return drawn;
}

function layout(scene, { own, buttons, ...clicks }) {
  if (scene.showdown) return [showdown(scene, buttons), melds(scene, {})];
  const { is_out, size } = scene.seats[scene.seat];
  const others = scene.seats.slice(1).map((_, step) => opponent(scene, (scene.seat + step + 1) % scene.seats.length));
  return [
    h("div.opponents", { class: others.length > 1 && "crowded" }, others),
    h("div.centre", { class: scene.deep_takes && "deep" }, piles(scene, clicks), melds(scene, clicks)),
    h(
      `section.own${scene.has_table ? ".with-table" : ""}`,
      { class: is_out ? "out" : size > LARGE_HAND && "large", "data-zone": `seat ${scene.seat}` },
      scene.news.length > 0 && h("p.news", {}, prose(scene.news.join(" "))),
      own,
      plate(scene, scene.seat),
    ),
  ];
}
