// The panels beside the table.

import { prose } from "./cards.js";
import { h, number, signed } from "./dom.js";

export const panel = (title, ...children) => h("section.panel", {}, h("h2", {}, title), children);

const row = (cell, values) =>
  h(
    "tr",
    {},
    values.map((value) => h(cell, {}, value)),
  );

export function storyPanel(scene) {
  const lines = scene.story.map((line) => h("li", {}, prose(line))).reverse();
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
    {},
    h("thead", {}, row("th", ["Hand", ...scene.seats.map((seat) => seat.name)])),
    h(
      "tbody",
      {},
      scene.scores.map((scores, hand) => row("td", [hand + 1, ...scores.map(signed)])),
    ),
    h("tfoot", {}, row("td", ["Total", ...scene.seats.map((seat) => number(seat.total))])),
  );
  return panel("Match", table);
}

/** Moves with their points, best first: a dot for the estimate, on a line for its interval. `tags` name some moves. */
export function valueList(rows, tags = () => []) {
  const low = (move) => move.points_low ?? move.points;
  const high = (move) => move.points_high ?? move.points;
  const [least, most] = [Math.min(...rows.map(low)), Math.max(...rows.map(high))];
  const along = (points) => `${(100 * (points - least)) / (most - least || 1)}%`;
  const items = rows.map((move) => {
    const range = { "--low": along(low(move)), "--mean": along(move.points), "--high": along(high(move)) };
    return h(
      "li",
      { title: "points_low" in move && `95% interval: ${signed(low(move))} to ${signed(high(move))}` },
      h(
        "span",
        {},
        prose(move.label),
        tags(move).map((tag) => h("em.tag", {}, tag)),
      ),
      h("span.range", range),
      h("span.points", {}, (move.points > 0 ? "+" : "") + move.points.toFixed(1).replace("-", "−")),
    );
  });
  return h("ol.values", { tabindex: 0, "aria-label": "Moves, best first" }, items);
}
