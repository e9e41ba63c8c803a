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

/** Such a move has no button of its own: the card in the pile is one. */
const isDeepTake = (move) => move.kind === "take" && move.card;

/** A refusal as a sentence, without the move that it repeats. */
function reason(refusal) {
  const text = refusal.replace(/^cannot [^:]*: /i, "");
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}

/** Buttons from offers with a `key` each. Those that would share a key are numbered instead. */
function keyedButtons(offers) {
  const sharing = offers.filter((offer) => offers.some((other) => other !== offer && other.key === offer.key));
  return offers.map((offer) => {
    const { label, onclick, key, ...options } = offer;
    const shortcut = sharing.includes(offer) ? "1234567890"[sharing.indexOf(offer)] : key;
    return button(label, onclick, { shortcut, ...options });
  });
}

const keyHelp = (scene) => [
  ["← →", `Move along your hand${scene.deep_takes ? ", or the pile" : ""}`],
  ["Space", `Pick a card, or put it back${scene.deep_takes ? "; or take the pile down to it" : ""}`],
  ...Object.values(scene.move_kinds).map(({ key, meaning }) => [key, meaning]),
  ...(scene.has_table ? [["1, 2, …", "Choose one of several ways to make a move"]] : []),
  ["H", "Ask for a hint"],
  ["R", "Sort by melds, rank or suit"],
  ["V", "Review the hands that have ended"],
  ["N", "Deal the next hand"],
];

export async function play({ main, api, signal, id }) {
  const table = new Table(api, id, signal);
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

  constructor(api, id, signal) {
    Object.assign(this, { api, id, signal, path: `games/${id}` });
  }

  show(scene) {
    const hadHint = Boolean(this.advice);
    const fresh = scene.fresh.length > 2 ? `${scene.fresh.length} cards` : scene.fresh.join(" and ");
    if (scene.fresh.length > 1) scene.news.push(`You picked up ${fresh}.`);
    Object.assign(this, { scene, readings: [], advice: null, stalled: null, busy: false });
    this.hand.deal(scene);
    setHeader(scene.game, scene.facts.map(prose));
    this.setTools(scene.scores.length + Boolean(scene.failure));
    const said = [scene.story.at(-1)?.text, ...scene.news, scene.question ?? scene.showdown?.headline];
    fill(this.spoken, prose([...new Set(said)].join(" ")));
    this.draw();
    if (scene.showdown) scrollTo(0, 0);
    else if (hadHint) this.felt.scrollIntoView({ block: "end" });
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
  async change(request, asked) {
    if (this.busy) return;
    this.busy = true;
    try {
      const query = new URLSearchParams({ ...asked, moment: this.scene.moment });
      this.show(await this.api.post(`${this.path}/${request}?${query}`));
    } catch (error) {
      this.busy = false;
      if (error.status !== 409) throw error;
      this.show(await this.api.get(this.path));
    }
  }

  move = ({ action }) => this.change("move", { action });

  /** Have the game say why it does not offer a move. */
  async explain(action) {
    await this.move({ action }).catch((error) => {
      if (error.status !== 400) throw error;
      notice(prose(reason(error.message)));
    });
  }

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
    // On a narrow screen the panels lie below the table.
    if (this.advice) this.side.firstChild.scrollIntoView({ block: "nearest" });
  }

  async showRules() {
    showDialog("Rules", h("pre", {}, await this.api.get(`${this.path}/rules`)));
  }

  /** Only when there is another hand on record, so as not to close a list that is open. */
  setTools(recorded) {
    if (recorded === this.recorded) return;
    this.recorded = recorded;
    const rules = button("Rules", () => this.showRules());
    const replay = link("Replay", `#/replay/${this.id}/${recorded - 1}`);
    const keys = keysButton(() => keyHelp(this.scene));
    setTools(this.pace, rules, keys, recorded > 0 && [replay, link("Download", `api/${this.path}/record`)]);
  }

  redraw(change) {
    change();
    this.draw();
  }

  /** The moves that need no card from the hand, and those of the one card picked. None, while melds are chosen. */
  get open() {
    const { hand, scene } = this;
    if (hand.isMelding) return [];
    return scene.moves.filter((move) => !move.card || scene.phase !== "discard" || move.card === hand.single);
  }

  /** A part of the table: whether one of these moves is open, and what a click does. Failing those, it means `tried`. */
  aim(fits, tried) {
    const moves = this.open.filter(fits);
    const several = () => notice("It can go there in more than one way: choose a button.");
    if (moves.length) return { lit: true, onclick: moves.length > 1 ? several : () => this.move(moves[0]) };
    return tried && this.scene.question && !this.hand.isMelding ? { onclick: () => this.explain(tried) } : {};
  }

  /** The move that a click on a meld means, with one card picked. */
  addition(place) {
    const card = this.hand.single;
    const isSwap = "swap" in this.scene.move_kinds && this.scene.table[place].cards.some((it) => it.endsWith(`=${card}`));
    return card && `${isSwap ? "swap" : "layoff"} ${card} ${place}`;
  }

  /** A click on a card of a pile that is spread out takes it, with all that lie on it. */
  onPileCard = (at) => {
    const { pile } = this.scene;
    const [card, count] = [pile[at], pile.length - at];
    if (pile.lastIndexOf(card) > at) return { onclick: () => notice("Of identical cards, only the upper can be named.") };
    const action = count > 1 ? `take ${card}` : "take";
    const title = count > 1 ? `Take ${count} cards` : "Take this card";
    return { ...this.aim((move) => move.action === action, action), title, hinted: this.advice?.[0]?.action === action };
  };

  draw() {
    const { scene, hand } = this;
    const onPile = scene.phase === "draw" ? "take" in scene.move_kinds && "take" : hand.single && `discard ${hand.single}`;
    const next = scene.over
      ? this.afterTheGame()
      : button("Next hand", () => this.change("next-hand"), { shortcut: "N", kind: "primary" });
    const parts = {
      own: this.own(),
      buttons: [next, reviewButton(this.api, this.id, scene.scores.length - 1)],
      onStock: this.aim((move) => move.kind === "draw", scene.phase === "draw" && "draw"),
      onPile: this.aim((move) => ["take", "discard", "may-i"].includes(move.kind), onPile),
      onPileCard: scene.deep_takes && scene.question && scene.phase === "draw" ? this.onPileCard : null,
      onMeld: (place) => this.aim((move) => move.place === place, this.addition(place)),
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
    if (kinds.includes("meld") && scene.phase === "discard" && !this.meldOffers().length) {
      return notice("Pick the cards of a meld first.");
    }
    if (this.offers().some(({ key }) => key === keyName(event))) {
      return notice("It can be made in more than one way: press the number on its button.");
    }
    if (hand.isMelding) return notice("You are choosing melds of your own. Finish them, or put them back first.");
    const kind = kinds.at(-1);
    if (!scene.move_kinds[kind].needs_card) return this.explain(kind);
    if (hand.single) return this.explain(`${kind} ${hand.single}`);
    const move = scene.moves.find(({ kind }) => kinds.includes(kind));
    if (!move) return notice(prose(`That move is not open to you now. ${this.question()}`));
    const card = "Pick one card first.";
    const cards = new Set(scene.moves.filter(({ kind }) => kind === move.kind).map((each) => each.card));
    notice(prose(cards.size > 4 ? card : `${card} It can be made with ${[...cards].join(" or ")}.`));
  }

  own() {
    const { scene, hand } = this;
    const picking = scene.question && scene.phase === "discard";
    return [
      h(
        "div.controls",
        {},
        h("p.question", { class: !scene.question && !scene.over && !this.stalled && "thinking" }, prose(this.question())),
        h("div.actions", {}, this.recovery(), keyedButtons(this.offers()), this.aids()),
      ),
      hand.draw(picking ? this.pick : null, picking && this.advice?.[0]?.card),
    ];
  }

  question() {
    const { scene, hand, readings } = this;
    if (scene.failure) return `The game is over: ${scene.failure}`;
    if (this.stalled) return `No move came from ${scene.seats[scene.mover].name}. ${this.stalled.message}`;
    if (!scene.question) return scene.mover === null ? "" : `${scene.seats[scene.mover].name} to move`;
    if (readings.length && readings.every((reading) => reading.refusal)) return reason(readings[0].refusal);
    if (hand.aside.length && !readings.length) return `${reason(hand.aside.at(-1).refusal)} Pick the next meld.`;
    if (hand.picked.length === 2) return "Pick a third card for a meld, or just one to play.";
    return this.advice?.length ? `Hint: ${this.advice[0].label}.` : scene.question;
  }

  offers() {
    return [...this.open.filter((move) => !isDeepTake(move)).map((move) => this.moveOffer(move)), ...this.meldOffers()];
  }

  moveOffer(move) {
    const { action, key, wins, leaves } = move;
    const left = (wins ? leaves > 0 : leaves !== null) && h("small", {}, `leaves ${leaves}`);
    const names = { "data-key": action, "data-action": action };
    const kind = wins ? "primary" : "move";
    return { label: [prose(move.label), left], onclick: () => this.move(move), key, kind, ...names };
  }

  /** Picked cards go down at once if they may. Toward an opening or a contract, they can wait for more. */
  meldOffers() {
    const { hand } = this;
    const readings = this.readings.filter(({ refusal, can_wait }) => !refusal || can_wait);
    return readings.map((reading) => {
      const cards = reading.cards.join(" ");
      const offer = { key: this.scene.move_kinds.meld.key, "data-meld": cards };
      if (!reading.refusal) {
        const label = `Meld ${cards}${hand.aside.length ? " with those set aside" : ""}`;
        return { ...offer, label: prose(label), onclick: () => this.move(reading), kind: "primary" };
      }
      const setAside = () => {
        hand.setAside(reading);
        this.readings = [];
      };
      return { ...offer, label: prose(`Set aside ${cards}`), onclick: () => this.redraw(setAside), kind: "move" };
    });
  }

  aids() {
    const { hand } = this;
    const putBack = () => {
      hand.clear();
      this.readings = [];
    };
    const sort = () => this.redraw(() => hand.sort());
    return [
      hand.isMelding && button("Put back", () => this.redraw(putBack), { shortcut: "Escape", kind: "subtle" }),
      this.scene.question && button("Hint", () => this.hint(), { shortcut: "H", kind: "subtle", "data-key": "hint" }),
      button("Sort", sort, { shortcut: "R", kind: "subtle", title: `Sort by ${hand.nextOrder}`, "data-key": "sort" }),
    ];
  }

  advicePanel() {
    if (!this.advice) return null;
    if (!this.advice.length) return panel("Hint", h("p.quiet.thinking", {}, "Judging each move"));
    return panel("Hint", valueList(this.advice));
  }
}
