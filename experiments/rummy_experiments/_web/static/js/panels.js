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
      {
        class: tags(move).includes("played") && "played",
        title: "points_low" in move && `95% interval: ${signed(low(move))} to ${signed(high(move))}`,
      },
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
  const legend = h(
    "p.legend.quiet",
    {},
    h("span", {}, h("i.dot"), "expected points"),
    "points_low" in rows[0] && h("span", {}, h("i.line"), "95% interval"),
    h("span", {}, "right is better"),
  );
  return [h("ol.values", { tabindex: 0, "aria-label": "Moves, best first" }, items), legend];
}
