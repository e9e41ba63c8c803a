// The judge's review of a whole match, or of a lone hand: each player's errors and luck, and a link to each position.

import { prose } from "./cards.js";
import { closeDialogs, showDialog } from "./dialogs.js";
import { button, field, fill, h, link, offer } from "./dom.js";
import { graph } from "./graph.js";
import { row, tenths } from "./panels.js";

export const JUDGE = "(judge)"; // in place of an agent's name

export const reviewButton = (api, id, hand) => button("Review", () => showReview(api, id, hand), { shortcut: "V" });

export const worthRetrying = (moves, seat) =>
  moves.filter((move) => move.seat === seat && ["mistake", "blunder"].includes(move.label));

/** What a move lost: in a match, of the chance of winning it, with the points beside. */
export function lossOf({ loss, win_chance, value, best_value }) {
  if (win_chance === null) return [tenths(-loss)];
  return [`${tenths(-loss)}%`, `${tenths(value - best_value)} points`];
}

export async function showReview(api, id, hand) {
  const content = h("div.review", {}, h("p.quiet.thinking", {}, "Judging each move"));
  const dialog = showDialog("Review", content);
  const found = await api.get(`replays/${id}/${hand}/review`).catch((error) => {
    dialog.close();
    throw error;
  });
  const { names, players, person, hands, scale } = found;
  const inMatch = players[0].unit !== "points";
  const worst = players.reduce((one, other) => (other.loss > one.loss ? other : one));
  const whose = h("select", { oninput: () => draw() });
  offer(
    whose,
    players.map(({ seat }) => [seat, names[seat]]),
    person,
    worst.seat,
  );
  const total = (player, name) => (player[name] === null ? "" : tenths(player[name]));
  const cells = (player) => [
    names[player.seat],
    total(player, "score"),
    total(player, "luck"),
    `${tenths(-player.loss)}${inMatch ? "%" : ""}`,
    ...[player.mistakes, player.blunders].map(String),
  ];
  const table = h(
    "table.scores",
    {},
    h("thead", {}, row("th", ["", "Points", "Luck", "Cost of errors", "Mistakes", "Blunders"])),
    h(
      "tbody",
      {},
      players.map((player) => row("td", cells(player))),
    ),
  );
  const own = h("div.review");
  const address = ({ hand, move, seat }) =>
    `#/replay/${id}/${hand}?${new URLSearchParams({ step: move, seat, agent: JUDGE })}`;
  const error = (move) => {
    const [loss, points] = lossOf(move);
    const where = `${hands.length > 1 ? `Hand ${move.hand}, move` : "Move"} ${move.move}`;
    return h(
      "a",
      { href: address(move), onclick: closeDialogs },
      h("b", { class: move.label }, move.label),
      h("span", {}, prose(`${where}: ${move.action}. Better: ${move.best}.`), h("small.quiet", {}, prose(move.reason))),
      h("span.points", {}, loss, points && h("small.quiet", {}, points)),
    );
  };

  function draw() {
    const seat = Number(whose.value);
    const moves = found.moves.filter((move) => move.seat === seat);
    const errors = moves.filter((move) => move.label !== "good");
    const count = worthRetrying(moves, seat).length;
    const again = `Try ${count > 1 ? `the ${count} worst moves` : "the worst move"} again`;
    fill(
      own,
      moves.length > 1 && graph(moves, found.match_wins?.[seat], address, own.clientWidth),
      count > 0 && h("div.actions", {}, link(again, `#/retry/${id}/${hand}?seat=${seat}`, "primary")),
      errors.length ? h("div.found", {}, errors.map(error)) : h("p", {}, "Every move was good."),
    );
  }

  const about = `Each move is judged from what its player could see, as a hint would judge it. Luck is in points. ${scale}`;
  fill(content, h("div.sheet", {}, table), players.length > 1 && h("div.fields", {}, field("Moves of", whose)), own);
  content.append(h("p.quiet", {}, about));
  draw();
}
