// Stepping through a recorded hand, with what an agent makes of each moment.

import { Refusal } from "./api.js";
import { beliefGrids } from "./beliefs.js";
import { prose } from "./cards.js";
import { keysButton } from "./dialogs.js";
import { button, field, fill, h, link, offer, setHeader, setTools } from "./dom.js";
import { felt, spread } from "./felt.js";
import { showFinder } from "./finder.js";
import { withMotion } from "./motion.js";
import { panel, pilePanel, storyPanel, valueList } from "./panels.js";
import { reviewButton } from "./review.js";

const AUTOPLAY_MS = 700;
const KEY_HELP = [
  ["← →", "Step back or forward"],
  ["Home, End", "Go to the deal, or to the last move"],
  ["P", "Play or pause"],
  ["F", "Find hands"],
  ["V", "Review this hand"],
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
    first.seats.map(({ name }, at) => [at, name]),
    watchedSeat(first.agents, query),
  );
  const faceUp = h("input", { type: "checkbox", checked: query.get("face_up") === "true", oninput });
  const names = [["", "none"], ...agents.map(({ name }) => [name, name])];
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
    const subject = face_up ? shown.mover : shown.seat;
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
    const theirs = h("p.quiet", {}, "Another seat is to move. Turn all cards up to see its values.");
    const opinion = subject === shown.mover && api.get(`${path}/values`, { step, agent });
    const content = opinion ? await orRefusal(opinion, (answer) => opinionOf(answer, shown.coming)) : theirs;
    put(values, panel(`${agent}'s values`, content));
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
    field("Ask an agent", agent),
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
}

function opinionOf({ choice, values, played_out }, coming) {
  const tags = ({ action }) =>
    [action === coming?.action && "played", action === choice.action && "its pick"].filter(Boolean);
  const isListed = values.some(({ action }) => action === coming?.action);
  const played = coming && !isListed && h("p", {}, "Played: ", prose(coming.label));
  if (!values.length) return [h("p", {}, "It gives no values. Its pick: ", prose(choice.label)), played];
  const source = played_out
    ? "Points, from playing each move out with it in every seat."
    : "Its own estimates, in points.";
  return [valueList(values, tags), played, h("p.quiet", {}, source)];
}
