// The panels beside the table.

import { prose } from "./cards.js";
import { h, number, signed } from "./dom.js";

export const panel = (title, ...children) => h("section.panel", {}, h("h2", {}, title), children);

export const row = (cell, values) =>
  h(
    "tr",
    {},
    values.map((value) => h(cell, {}, value)),
  );

/** With `numbered`, each line begins with the numbers of its moves. */
export function storyPanel(scene, numbered = false) {
  const numbers = (moves) => numbered && h("span.move-numbers", {}, moves);
  const lines = scene.story.map(({ moves, text }) => h("li", {}, numbers(moves), h("span", {}, prose(text)))).reverse();
  const list = h("ol.story", { reversed: true, tabindex: 0, "aria-label": "Moves, latest first" }, lines);
  return panel("This hand", lines.length ? list : h("p.quiet", {}, "The cards are dealt."));
}

export function pilePanel(scene) {
  const cards = scene.pile.toReversed().join(" ");
  return cards && panel("Discards, top first", h("p.pile-list", {}, prose(cards)));
}

export function scorePanel(scene) {
  if (!scene.match) return null;
  const table = h(
    "table.scores",
    { class: scene.seats.length > 3 && "crowded" },
    h("thead", {}, row("th", ["Hand", ...scene.seats.map(({ name }) => h("span", { title: name }, name))])),
    h(
      "tbody",
      {},
      scene.score_sheet.map(({ name, points }) => row("td", [name, ...points.map(signed)])),
    ),
    h("tfoot", {}, row("td", ["Total", ...scene.seats.map((seat) => number(seat.total))])),
  );
  return panel("Match", h("div.sheet", {}, table));
}

export const tenths = (points) => (points > 0 ? "+" : "") + points.toFixed(1).replace(/^-(0\.0)$/, "$1").replace("-", "−");
export const perCent = (chance) => `${(100 * chance).toFixed(1)}%`;

/**
 * The judge's moves, best first. In a match a dot marks the chance of winning it. Otherwise it marks the points, on a
 * line for the judge's margin of error. `tags` name some moves.
 */
export function valueList(rows, tags = () => []) {
  const inMatch = rows[0].win_chance != null;
  const [low, mean, high] = ["points_low", "points", "points_high"].map((name) => (inMatch ? "win_chance" : name));
  const [least, most] = [Math.min(...rows.map((move) => move[low])), Math.max(...rows.map((move) => move[high]))];
  const along = (figure) => `${(100 * (figure - least)) / (most - least || 1)}%`;
  const items = rows.map((move) =>
    h(
      "li",
      { class: tags(move).includes("played") && "played", title: move.reason },
      h(
        "span",
        {},
        prose(move.label),
        tags(move).map((tag) => h("em.tag", {}, tag)),
      ),
      h("span.range", { "--low": along(move[low]), "--mean": along(move[mean]), "--high": along(move[high]) }),
      inMatch && h("b.points.chance", {}, perCent(move.win_chance)),
      h("span.points", { class: inMatch && "quiet" }, tenths(move.points)),
    ),
  );
  const legend = h(
    "p.legend.quiet",
    {},
    h("span", {}, h("i.dot"), inMatch ? "chance of winning the match, then points" : "points to expect"),
    !inMatch && rows.some((move) => move[low] < move[high]) && h("span", {}, h("i.line"), "margin of error"),
  );
  const list = h("ol.values", { class: inMatch && "in-match", tabindex: 0, "aria-label": "Moves, best first" }, items);
  return [h("p.reason", {}, prose(`${rows[0].label}. ${rows[0].reason}`)), list, legend];
}
