// The course of a match as one player could see it: the chance of winning after each move, or in a lone hand the points.

import { closeDialogs } from "./dialogs.js";
import { h, svg } from "./dom.js";
import { tenths } from "./panels.js";

const [HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [200, 42, 10, 10, 22];
const RADII = { inaccuracy: 3, mistake: 4.5, blunder: 6 };
const LEAST_LABEL_WIDTH = 16;

/** `result` is the player's share of a match that is over. `address(move)` is where a click on an error leads. */
export function graph(moves, result, address, width) {
  const inMatch = moves[0].win_chance !== null;
  const [played, best] = inMatch ? ["win_chance", "best_win_chance"] : ["value", "best_value"];
  const heights = [...moves.map((move) => move[played]), ...(result === undefined ? [] : [result])];
  const reach = 10 * Math.ceil(Math.max(1, ...moves.flatMap((move) => [-move[played], move[best]])) / 10);
  const [low, high] = inMatch ? [0, 1] : [-reach, reach];
  const x = (at) => LEFT + (at * (width - LEFT - RIGHT)) / (heights.length - 1);
  const y = (height) => TOP + ((high - height) * (HEIGHT - TOP - BOTTOM)) / (high - low);

  const levels = [0, 0.25, 0.5, 0.75, 1].map((share) => low + share * (high - low));
  const level = (height) => [
    svg("line", { class: "rule", x1: LEFT, x2: width - RIGHT, y1: y(height), y2: y(height) }),
    svg(
      "text",
      { x: LEFT - 6, y: y(height) + 4, "text-anchor": "end" },
      inMatch ? `${100 * height}%` : tenths(height).replace(".0", ""),
    ),
  ];
  const starts = moves.flatMap((move, at) => (move.hand === moves[at - 1]?.hand ? [] : [at]));
  const deal = (at, number) => [
    svg("line", { class: "rule", x1: x(at), x2: x(at), y1: TOP, y2: HEIGHT - BOTTOM + 4 }),
    x(starts[number + 1] ?? heights.length) - x(at) >= LEAST_LABEL_WIDTH &&
      svg("text", { x: x(at), y: HEIGHT - 5 }, String(moves[at].hand)),
  ];
  const mark = (move, at) =>
    move.label in RADII &&
    svg(
      "a",
      { class: move.label, href: address(move), onclick: closeDialogs, tabindex: -1 },
      svg("title", {}, `${move.label}: ${move.action}. Better: ${move.best}.`),
      svg("line", { x1: x(at), x2: x(at), y1: y(move[played]), y2: y(move[best]) }),
      svg("circle", { cx: x(at), cy: y(move[played]), r: RADII[move.label] }),
    );
  const title = inMatch ? "Chance of winning the match" : "Points to expect from the hand";
  return [
    h("p.quiet", {}, `${title}, after each move. Errors are marked.`),
    svg(
      "svg",
      { class: "graph", viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": title },
      levels.map(level),
      inMatch && [starts.map(deal), svg("text", { x: LEFT - 6, y: HEIGHT - 5, "text-anchor": "end" }, "hand")],
      svg("polyline", { class: "course", points: heights.map((height, at) => `${x(at)},${y(height)}`).join(" ") }),
      moves.map(mark),
    ),
  ];
}
