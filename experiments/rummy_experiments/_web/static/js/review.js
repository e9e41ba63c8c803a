// The champion's review of one hand: each player's errors and luck, with a link from each error to its position.

import { prose } from "./cards.js";
import { closeDialogs, showDialog } from "./dialogs.js";
import { button, fill, h, signed } from "./dom.js";
import { row } from "./panels.js";

const tenths = (points) => (points === null ? "" : signed(Math.round(points * 10) / 10));

export const reviewButton = (api, id, hand) => button("Review", () => showReview(api, id, hand), { shortcut: "V" });

async function showReview(api, id, hand) {
  const content = h("div.review", {}, h("p.quiet.thinking", {}, "Judging each move"));
  const dialog = showDialog("Review", content);
  const { names, players, errors, scale } = await api.get(`replays/${id}/${hand}/review`).catch((error) => {
    dialog.close();
    throw error;
  });
  const figures = (player) => [names[player.seat], ...[player.score, player.luck, -player.loss_per_hand].map(tenths)];
  const error = ({ move, seat, action, best, loss, label, kind }) =>
    h(
      "a",
      { href: `#/replay/${id}/${hand}?step=${move}&seat=${seat}&agent=champion`, onclick: closeDialogs },
      h("b", { class: label }, label),
      h("span", {}, prose(`Move ${move}, ${names[seat]}: ${action}. Better: ${best}.`), h("small.quiet", {}, kind)),
      h("span.points", {}, tenths(-loss)),
    );
  fill(
    content,
    h(
      "table.scores",
      {},
      h("thead", {}, row("th", ["", "Points", "Luck of the cards", "Cost of errors"])),
      h(
        "tbody",
        {},
        players.map((player) => row("td", figures(player))),
      ),
    ),
    errors.length ? h("div.found", {}, errors.map(error)) : h("p", {}, "Every move was good."),
    h("p.quiet", {}, `The champion judges each move from what its player could see. ${scale}`),
  );
}
