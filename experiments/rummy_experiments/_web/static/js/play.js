// Playing a game. Every move on offer comes from the server, which also says what picked cards would make.

import { Refusal } from "./api.js";
import { prose } from "./cards.js";
import { keysButton, showDialog } from "./dialogs.js";
import { button, fill, h, link, notice, offer, setHeader, setTools } from "./dom.js";
import { felt } from "./felt.js";
import { Hand, walkHand } from "./hand.js";
import { isShortcut, keyName } from "./input.js";
import { withMotion } from "./motion.js";
import { panel, pilePanel, scorePanel, storyPanel, valueList } from "./panels.js";
import { reviewButton } from "./review.js";

const PACES = { slow: 1400, steady: 600, instant: 0 };
const RETRY_MS = 3000;

const keyHelp = (scene) => [
  ["← →", "Move along your hand"],
  ["Space", "Pick a card, or put it back"],
  ...Object.values(scene.move_kinds).map(({ key, meaning }) => [key, meaning]),
  ["H", "Ask for a hint"],
  ["R", "Sort by melds, rank or suit"],
  ["V", "Review the hand that has just ended"],
  ["N", "Deal the next hand"],
];

export async function play({ main, api, signal, id }) {
  const table = new Table(api, `games/${id}`, signal);
  const scene = await api.get(table.path);
  fill(main, h("div.room", {}, table.felt, table.side, table.spoken));
  addEventListener("keydown", walkHand, { signal });
  addEventListener("keydown", (event) => table.explainIdleKey(event), { signal });
  table.show(scene);
}

class Table {
  felt = h("div.felt");
  side = h("aside");
  spoken = h("p.unseen", { "aria-live": "polite" });
  hand = new Hand();
  pace = offer(
    h("select", { "aria-label": "Pace", "data-key": "pace", onchange: () => (localStorage.pace = this.pace.value) }),
    Object.keys(PACES).map((pace) => [pace, `${pace} pace`]),
    localStorage.pace,
    "steady",
  );

  constructor(api, path, signal) {
    Object.assign(this, { api, path, signal });
  }

  show(scene) {
    Object.assign(this, { scene, readings: [], advice: null, stalled: null, busy: false });
    this.hand.deal(scene);
    setHeader(scene.game, scene.facts.map(prose));
    this.setTools(scene.scores.length + Boolean(scene.failure));
    fill(this.spoken, prose([scene.story.at(-1), scene.question ?? scene.showdown?.headline].join(" ")));
    this.draw();
    if (scene.showdown) this.felt.querySelector(".primary").focus({ preventScroll: true });
    else if (scene.mover !== scene.seat && !scene.over) this.askAgent(PACES[this.pace.value]);
  }

  /** Ask for an agent's move after a pause. A failed request is shown, and tried again while the game exists. */
  askAgent(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(async () => {
      try {
        if (!this.signal.aborted) await this.change("agent-move");
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.redraw(() => (this.stalled = error));
        if (error.status !== 404) this.askAgent(RETRY_MS);
      }
    }, milliseconds);
  }

  /** One change at a time. If another tab has moved the game on, catch up with it. */
  async change(request, body) {
    if (this.busy) return;
    this.busy = true;
    try {
      this.show(await this.api.post(`${this.path}/${request}`, { ...body, moment: this.scene.moment }));
    } catch (error) {
      this.busy = false;
      if (error.status !== 409) throw error;
      this.show(await this.api.get(this.path));
    }
  }

  move = ({ action }) => this.change("move", { action });

  pick = async (slots) => {
    this.hand.toggle(slots);
    const { picked, aside } = this.hand;
    this.readings = [];
    this.draw();
    if (picked.length < 3) return;
    const selection = { cards: picked.map((slot) => slot.card), aside: aside.map((meld) => meld.words) };
    const readings = await this.api.post(`${this.path}/melds`, selection).catch((error) => {
      if (error.status !== 400) throw error;
      return [{ refusal: error.message }];
    });
    if (picked === this.hand.picked) this.redraw(() => (this.readings = readings));
  };

  async hint() {
    const { scene } = this;
    if (this.advice) return;
    this.redraw(() => (this.advice = []));
    let advice = null;
    try {
      advice = await this.api.post(`${this.path}/hint`);
    } finally {
      if (scene === this.scene) this.redraw(() => (this.advice = advice));
    }
  }

  async showRules() {
    showDialog("Rules", h("pre", {}, await this.api.get(`${this.path}/rules`)));
  }

  /** Only when there is another hand on record, so as not to close a list that is open. */
  setTools(recorded) {
    if (recorded === this.recorded) return;
    this.recorded = recorded;
    const rules = button("Rules", () => this.showRules());
    const replay = link("Replay", `#/replay/${this.scene.id}/${recorded - 1}`);
    const keys = keysButton(() => keyHelp(this.scene));
    setTools(this.pace, rules, keys, recorded > 0 && [replay, link("Download", `api/${this.path}/record`)]);
  }

  redraw(change) {
    change();
    this.draw();
  }

  /** The moves that need no card from the hand, and those of the one card picked. */
  get open() {
    return this.scene.moves.filter((move) => !move.card || move.kind === "kentucky" || move.card === this.hand.single);
  }

  /** What a click does on a part of the table at which these moves are aimed. */
  aim(fits) {
    const moves = this.open.filter(fits);
    if (moves.length > 1) return () => notice("It can go there in more than one way: choose a button.");
    return moves.length ? () => this.move(moves[0]) : null;
  }

  draw() {
    const { scene } = this;
    const next = scene.over
      ? this.afterTheGame()
      : button("Next hand", () => this.change("next-hand"), { shortcut: "N", kind: "primary" });
    const parts = {
      own: this.own(),
      buttons: [next, reviewButton(this.api, scene.id, scene.scores.length - 1)],
      onStock: this.aim((move) => move.kind === "draw"),
      onPile: this.aim((move) => ["take", "discard", "may-i"].includes(move.kind)),
      onMeld: (place) => this.aim((move) => move.place === place),
    };
    withMotion(this.felt, () => fill(this.felt, felt(scene, parts)));
    this.felt.dataset.moment = scene.moment;
    fill(this.side, this.advicePanel(), scorePanel(scene), storyPanel(scene), pilePanel(scene));
  }

  afterTheGame() {
    const title = "Enter it as the seed of a new game to get the same deals";
    return [link("New game", "#/", "primary"), h("span.seed", { title }, "Seed ", h("code", {}, this.scene.seed))];
  }

  /** The way on from an agent that has failed, or from a request for its move that has. */
  recovery() {
    if (this.scene.failure) return this.afterTheGame();
    if (this.stalled?.status === 404) return link("New game", "#/", "primary");
    return this.stalled && button("Try again", () => this.askAgent(0), { kind: "primary", "data-key": "retry" });
  }

  /** Say why a move's key did nothing. */
  explainIdleKey(event) {
    const { scene, hand } = this;
    const kinds = Object.keys(scene.move_kinds).filter((kind) => scene.move_kinds[kind].key === keyName(event));
    if (event.defaultPrevented || event.repeat || !isShortcut(event) || !kinds.length) return;
    if (!scene.question) return notice(scene.showdown || scene.over ? "The hand is over." : "It is not your move.");
    const move = scene.moves.find(({ kind }) => kinds.includes(kind));
    if (!move && kinds.includes("meld") && scene.phase === "discard") return notice("Pick the cards of a meld first.");
    if (!move) return notice(prose(`That move is not open to you now. ${this.question()}`));
    const card = hand.single ? "That move needs another card." : "Pick one card first.";
    const cards = new Set(scene.moves.filter(({ kind }) => kind === move.kind).map((each) => each.card));
    notice(prose(cards.size > 4 ? card : `${card} It can be made with ${[...cards].join(" or ")}.`));
  }

  own() {
    const { scene, hand } = this;
    const picking = scene.question && scene.phase === "discard";
    return [
      h("p.question", { class: !scene.question && !scene.over && !this.stalled && "thinking" }, prose(this.question())),
      h(
        "div.actions",
        {},
        this.recovery(),
        this.open.map((move) => this.moveButton(move)),
        this.meldButtons(),
        this.aids(),
      ),
      hand.draw(picking ? this.pick : null, this.advice?.[0]?.card),
    ];
  }

  question() {
    const { scene, hand, readings } = this;
    if (scene.failure) return `The game is over: ${scene.failure}`;
    if (this.stalled) return `No move came from ${scene.seats[scene.mover].name}. ${this.stalled.message}`;
    if (!scene.question) return scene.mover === null ? "" : `${scene.seats[scene.mover].name} to move`;
    if (readings.length && readings.every((reading) => reading.refusal)) {
      const reason = readings[0].refusal.replace(/^cannot meld[^:]*: /, "");
      return `${reason[0].toUpperCase()}${reason.slice(1)}.`;
    }
    if (hand.aside.length && !readings.length) return "Pick the cards of the next meld.";
    if (hand.picked.length === 2) return "Pick a third card for a meld, or just one to play.";
    return this.advice?.length ? `Hint: ${this.advice[0].label}.` : scene.question;
  }

  moveButton(move) {
    const leaves = !this.scene.has_table && "leaves" in move && h("small", {}, `leaves ${move.leaves}`);
    const { key, wins } = this.scene.move_kinds[move.kind];
    return button([prose(move.label), leaves], () => this.move(move), {
      shortcut: key,
      kind: wins ? "primary" : "move",
      "data-key": move.action,
      "data-action": move.action,
    });
  }

  /** Picked cards go down at once if they may. Toward an opening or a contract, they can wait for more. */
  meldButtons() {
    const { hand } = this;
    const readings = this.readings.filter(({ refusal, can_wait }) => !refusal || can_wait);
    return readings.map((reading) => {
      const cards = reading.cards.join(" ");
      const options = { shortcut: this.scene.move_kinds.meld.key, "data-meld": cards };
      if (!reading.refusal) {
        const label = `Meld ${cards}${hand.aside.length ? " with those set aside" : ""}`;
        return button(prose(label), () => this.move(reading), { ...options, kind: "primary" });
      }
      const setAside = () => {
        hand.setAside(reading.cards);
        this.readings = [];
      };
      return button(prose(`Set aside ${cards}`), () => this.redraw(setAside), { ...options, kind: "move" });
    });
  }

  aids() {
    const { hand } = this;
    const putBack = () => {
      hand.clear();
      this.readings = [];
    };
    const sort = () => this.redraw(() => hand.sort());
    const begun = hand.picked.length > 1 || hand.aside.length > 0;
    return [
      begun && button("Put back", () => this.redraw(putBack), { shortcut: "Escape", kind: "subtle" }),
      this.scene.question && button("Hint", () => this.hint(), { shortcut: "H", kind: "subtle", "data-key": "hint" }),
      button("Sort", sort, { shortcut: "R", kind: "subtle", title: `Sort by ${hand.nextOrder}`, "data-key": "sort" }),
    ];
  }

  advicePanel() {
    if (!this.advice) return null;
    if (!this.advice.length) return panel("Hint", h("p.quiet.thinking", {}, "Playing each move out"));
    return panel("Hint: points to expect", valueList(this.advice));
  }
}
