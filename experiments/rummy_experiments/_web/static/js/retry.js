// Trying one's mistakes and blunders again: each position as it was, and the judge's verdict on the new choice.

import { prose } from "./cards.js";
import { button, fill, h, link, setHeader, setTools } from "./dom.js";
import { felt } from "./felt.js";
import { Hand, walkHand } from "./hand.js";
import { panel, pilePanel, storyPanel, valueList } from "./panels.js";
import { lossOf, worthRetrying } from "./review.js";

export async function retry({ main, api, signal, id, hand: number, query }) {
  const seat = Number(query.get("seat"));
  const errors = worthRetrying((await api.get(`replays/${id}/${number}/review`)).moves, seat);
  const [table, side, hand] = [h("div.felt"), h("aside"), new Hand()];
  const back = (kind) => link("Back to the review", `#/replay/${id}/${number}?seat=${seat}&review`, kind);
  let solved = 0;

  async function pose(at) {
    if (at === errors.length) {
      const summary = `You found a good move at the first try in ${solved} of ${errors.length}.`;
      const text = h("p", {}, errors.length ? summary : "There is no mistake or blunder to try again.");
      return fill(main, h("div.interlude", {}, text, back("primary")));
    }
    const error = errors[at];
    const [path, step] = [`replays/${id}/${error.hand}`, error.move];
    const [then, { values }] = await Promise.all([api.get(path, { step, seat }), api.get(`${path}/values`, { step })]);
    const moves = values.toSorted((one, other) => one.label.localeCompare(other.label)); // so that the order is no hint
    const scene = { ...then, moves, fresh: [], has_table: false }; // one card is picked at a time
    const isPicking = scene.phase === "discard";
    let [verdict, tries, isShown] = [null, 0, false];

    async function choose({ action }) {
      verdict = { ...(await api.get(`${path}/verdict`, { step, action })), chosen: action };
      isShown = verdict.label === "good";
      solved += isShown && !tries;
      tries += 1;
      hand.clear();
      draw();
    }

    function said() {
      if (!verdict) return isShown ? `The best move is: ${values[0].label}.` : "Find a better move than you made.";
      const cost = verdict.loss > 0 ? `, ${lossOf(verdict).join(", ")}` : "";
      return [prose(`${verdict.action}: `), h("b", { class: verdict.label }, verdict.label), `${cost}.`];
    }

    function draw() {
      const open = isShown ? [] : moves.filter((move) => !isPicking || !move.card || move.card === hand.single);
      const offer = (move) => button(prose(move.label), () => choose(move), { kind: "move", "data-action": move.action });
      const giveUp = () => {
        [verdict, isShown] = [null, true];
        draw();
      };
      const pick = (slots) => {
        hand.toggle(slots);
        draw();
      };
      const onward = isShown
        ? button(at + 1 < errors.length ? "Next" : "Finish", () => pose(at + 1), { shortcut: "N", kind: "primary" })
        : button("Show the answer", giveUp, { shortcut: "H", kind: "subtle", "data-key": "answer" });
      const line = said();
      const own = [
        h("p.question", { role: "status" }, typeof line === "string" ? prose(line) : line),
        h("div.actions", {}, open.map(offer), onward),
        hand.draw(isPicking && !isShown ? pick : null, isShown && values[0].card),
      ];
      fill(table, felt(scene, { own }));
      table.dataset.moment = `${error.hand} ${step}`;
      const tags = ({ action }) =>
        [action === then.coming.action && "played", action === verdict?.chosen && "now"].filter(Boolean);
      const played = h("p", {}, prose(`You played: ${error.action}. `), h("b", { class: error.label }, error.label));
      const answer = isShown && [h("p.quiet", {}, prose(error.reason)), valueList(values, tags)];
      const about = panel(`Position ${at + 1} of ${errors.length}`, played, answer);
      fill(side, about, storyPanel(scene), pilePanel(scene));
    }

    hand.deal(scene);
    setHeader(scene.game, scene.facts.map(prose));
    draw();
  }

  setTools(back());
  addEventListener("keydown", walkHand, { signal });
  fill(main, h("div.room", {}, table, side));
  await pose(0);
}
