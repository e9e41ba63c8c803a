// Stepping through a recorded hand, with what the judge or an agent makes of each moment.

import { Refusal } from "./api.js";
import { beliefGrids } from "./beliefs.js";
import { prose } from "./cards.js";
import { keysButton } from "./dialogs.js";
import { button, field, fill, h, link, offer, setHeader, setTools } from "./dom.js";
import { felt, spread } from "./felt.js";
import { showFinder } from "./finder.js";
import { withMotion } from "./motion.js";
import { panel, pilePanel, storyPanel, valueList } from "./panels.js";
import { JUDGE, reviewButton, showReview } from "./review.js";

const AUTOPLAY_MS = 700;
const KEY_HELP = [
  ["← →", "Step back or forward"],
  ["Home, End", "Go to the deal, or to the last move"],
  ["P", "Play or pause"],
  ["F", "Find hands"],
  ["V", "Review this hand, or its match"],
];

/** Runs `job` one at a time. Calls that come meanwhile become a single run afterwards. */
function coalesced(job) {
  let [running, wanted] = [false, false];
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await job();
      }
    } finally {
      running = false;
    }
  };
}

/** Agents change seats from hand to hand. Find the one that the address says to `watch`, in its `seat` if it can be. */
function watchedSeat(agents, query) {
  const [name, seat] = [query.get("watch"), query.get("seat")];
  return agents.includes(name) && agents[seat] !== name ? agents.indexOf(name) : seat;
}

/** What `answer` makes of a request, or else why the server refused it. */
const orRefusal = (request, answer) =>
  request.then(answer, (error) => {
    if (!(error instanceof Refusal)) throw error;
    return h("p.problem", {}, `${error.message}.`);
  });

export async function replay({ main, api, signal, id, hand, query }) {
  const path = `replays/${id}/${hand}`;
  const [first, agents] = await Promise.all([api.get(path), api.get(`${path}/agents`)]);
  const [table, values, beliefs, log] = [h("div.felt"), h("div"), h("div"), h("div.log")];
  let scene, timer;
  let filter = query.has("find") ? Object.fromEntries(new URLSearchParams(query.get("find"))) : null;

  const oninput = () => refresh();
  const slider = h("input", {
    type: "range",
    max: first.steps,
    value: query.get("step") ?? 0,
    "aria-label": "Move",
    oninput,
  });
  const counter = h("output");
  const seat = offer(
    h("select", { oninput }),
    first.known_seats.map((at) => [at, first.seats[at].name]),
    watchedSeat(first.agents, query),
  );
  const faceUp = h("input", { type: "checkbox", checked: query.get("face_up") === "true", oninput });
  const names = [["", "nobody"], [JUDGE, "the judge"], ...agents.map(({ name }) => [name, name])];
  const agent = offer(h("select", { oninput }), names, query.get("agent"));
  const settings = () => ({ step: slider.value, seat: seat.value, face_up: faceUp.checked, agent: agent.value });
  const address = (number, changes) => {
    const kept = {
      ...settings(),
      watch: first.agents[seat.value],
      ...(filter && { find: new URLSearchParams(filter) }),
    };
    return `#/replay/${id}/${number}?${new URLSearchParams({ ...kept, ...changes })}`;
  };
  const keepAddress = () => history.replaceState(null, "", address(hand));

  const refresh = coalesced(async () => {
    const asked = settings();
    scene = { ...(await api.get(path, asked)), asked };
    keepAddress();
    const coming = scene.coming
      ? `Move ${asked.step}, by ${scene.seats[scene.mover].name}: ${scene.coming.label}`
      : "The record stops here.";
    const own = [h("p.question", {}, prose(coming)), spread(scene.seats[scene.seat].hand)];
    withMotion(table, () => fill(table, felt(scene, { own })));
    table.dataset.moment = asked.step;
    fill(counter, `${asked.step} / ${scene.steps}`);
    fill(log, storyPanel(scene, true), pilePanel(scene));
    for (const part of [values, beliefs]) part.setAttribute("aria-busy", "true");
    analyse();
  });

  // A seat's view must not show another's values, which would give that hand away.
  const analyse = coalesced(async () => {
    const shown = scene;
    const { step, face_up, agent } = shown.asked;
    const wanted = agent && shown.mover !== null;
    const subject = face_up && shown.known_seats.includes(shown.mover) ? shown.mover : shown.seat;
    const put = (part, content) => {
      if (shown !== scene) return;
      fill(part, content);
      part.removeAttribute("aria-busy");
    };
    if (!wanted) return [values, beliefs].forEach((part) => put(part));
    const chances = api.get(`${path}/beliefs`, { step, seat: subject });
    const grids = await orRefusal(chances, (answer) => beliefGrids(shown, subject, answer));
    put(beliefs, panel(`Beliefs in %: ${shown.seats[subject].name}`, grids));
    if (shown !== scene) return;
    const isKnown = shown.known_seats.includes(shown.mover);
    const theirs = `Another seat is to move. ${isKnown ? "Turn all cards up to see its values." : "Its cards are hidden."}`;
    if (subject !== shown.mover) return put(values, panel("Values", h("p.quiet", {}, theirs)));
    const opinion = api.get(`${path}/values`, { step, ...(agent !== JUDGE && { agent }) });
    put(values, panel("Values", await orRefusal(opinion, (answer) => opinionOf(answer, agent, shown.coming))));
  });

  const goTo = (step) => {
    slider.value = step;
    refresh();
  };
  const stepBy = (steps) => goTo(slider.valueAsNumber + steps);
  const autoplay = button("Play", () => setPlaying(!timer), { shortcut: "P", kind: "primary" });
  function setPlaying(playing) {
    clearInterval(timer);
    const tick = () => (slider.valueAsNumber < first.steps ? stepBy(1) : setPlaying(false));
    timer = playing ? setInterval(tick, AUTOPLAY_MS) : null;
    fill(autoplay.firstChild, playing ? "Pause" : "Play");
  }
  signal.addEventListener("abort", () => setPlaying(false));

  const stepper = (sign, label, shortcut, onclick) =>
    button(sign, onclick, { shortcut, "aria-label": label, title: label, "data-repeats": true });
  const transport = h(
    "div.transport",
    {},
    stepper("«", "Start", "Home", () => goTo(0)),
    stepper("‹", "Back", "ArrowLeft", () => stepBy(-1)),
    autoplay,
    stepper("›", "Forward", "ArrowRight", () => stepBy(1)),
    stepper("»", "End", "End", () => goTo(first.steps)),
    slider,
    counter,
  );
  const chooser = h("input", { type: "number", min: 0, max: first.hands - 1, value: hand, required: true });
  chooser.onchange = () => {
    if (chooser.reportValidity()) location.hash = address(chooser.valueAsNumber, { step: 0 });
  };
  const find = () =>
    showFinder({
      ...{ api, id, current: hand, filter: filter ?? { agent: first.agents[seat.value] } },
      onFilter: (changed) => {
        filter = changed;
        keepAddress();
      },
      addressOf: (row) => address(row.hand, { step: 0, seat: row.seat, watch: row.agent }),
    });
  const controls = h(
    "div.fields",
    {},
    field(`Hand, 0 to ${(first.hands - 1).toLocaleString("en")}`, chooser),
    field("Seat", seat),
    field("Ask", agent),
    h("label.check", {}, faceUp, "All cards up"),
  );

  setHeader(first.game, first.facts.map(prose));
  setTools(
    button("Find hands", find, { shortcut: "F" }),
    reviewButton(api, id, hand),
    keysButton(() => KEY_HELP),
    link("Download", `api/${path}/record`),
  );
  const side = h("aside", {}, panel("Replay", h("p.quiet", {}, first.title), controls), values, beliefs, log);
  fill(main, h("div.room", {}, h("div.stage", {}, table, transport), side));
  await refresh();
  if (query.has("review")) await showReview(api, id, hand);
}

function opinionOf({ choice, values, is_own }, agent, coming) {
  const tags = ({ action }) =>
    [action === coming?.action && "played", action === choice?.action && `${agent}'s pick`].filter(Boolean);
  const unlisted = (move, heading) =>
    move && !values.some(({ action }) => action === move.action) && h("p", {}, heading, prose(move.label));
  return [
    values.length > 0 && valueList(values, tags),
    unlisted(coming, "Played: "),
    unlisted(choice, `${agent}'s pick: `),
    is_own && h("p.quiet", {}, `These are ${agent}'s own estimates, and not the judge's.`),
  ];
}
