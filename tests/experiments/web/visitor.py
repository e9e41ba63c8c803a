"""Someone at the page, who knows only what it shows."""

from playwright.sync_api import expect

import rummy_env

SETTLED = ".showdown, .own .actions [data-key=hint]"
KEYS = {"kentucky": "k", "lay-down": "l", "allow": "a", "pass": "p", "draw": "d"}
COMPILING_MS = 300_000  # the first use of a game or an agent may compile it
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
KNOCKER, DEFENDER = "AS 2S 3S 7C 7D 7H JD QD KD 4C", "4S 5S AH 2H 3H TC JC QC KC 9H"

_SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, select, summary, input")]
    .filter((it) => it.checkVisibility() && !it.matches(".unseen"))
    .map((it) => it.matches("[type=checkbox]") ? it.closest("label") : it)
    .filter((it) => Math.min(it.offsetWidth, it.offsetHeight) < 44).map((it) => it.outerHTML.slice(0, 80))"""
_SMALL_TEXT = """() => [...document.querySelectorAll("body *:not(svg *)")]
    .filter((it) => it.checkVisibility() && [...it.childNodes].some((node) => node.data?.trim()))
    .filter((it) => parseFloat(getComputedStyle(it).fontSize) < 12).map((it) => it.outerHTML.slice(0, 80))"""


class Visitor:
    def __init__(self, page, address):
        self.page, self.address = page, address

    def deal(self, game, opponent="greedy", *, seed, play="hand", players=None, **rules):
        page = self.page
        page.goto(f"{self.address}#/")
        page.evaluate("localStorage.pace = 'instant'")
        page.locator(f".tile [value='{game}'], .tile [value='{game.rpartition('-')[0]}']").check()
        page.select_option("[name=variant]", game)
        if players:
            page.select_option("[name=players]", str(players))
        deal = page.get_by_role("button", name="Deal")
        expect(deal).to_be_enabled(timeout=COMPILING_MS)
        for seat in page.locator("[name=opponent]").all():
            seat.select_option(opponent)
        page.select_option("[name=length]", play)
        page.fill("[name=seed]", str(seed))
        for name, value in rules.items():
            self.set_rule(name, value)
        deal.click()
        page.wait_for_selector(SETTLED, timeout=COMPILING_MS)

    def set_rule(self, name, value):
        if not self.page.locator("details[open]").count():
            self.page.click("summary")
        self.page.fill(f"[name={name}]", str(value))

    def upload(self, record, name="hands.jsonl"):
        self.page.goto(self.address)
        self.page.set_input_files(
            "[type=file]", {"name": name, "mimeType": "application/json", "buffer": str(record).encode()}
        )

    def download(self):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name="Download").click()
        return rummy_env.Record.load(download.value.path())

    @property
    def fits(self):
        return self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    @property
    def too_small(self):
        """The controls that are under 44 px either way, and the text that is under 12 px."""
        return self.page.evaluate(_SMALL_TARGETS) + self.page.evaluate(_SMALL_TEXT)

    @property
    def is_over(self):
        return self.page.locator(".showdown").count() > 0

    @property
    def hand(self):
        return self.cards(".hand")

    def cards(self, within):
        return self._data(f"{within} [data-card]", "card")

    def marked(self, kind):
        return self._data(f"[data-mark={kind}]", "card")

    def offered(self):
        return self._data("[data-action]", "action")

    def _data(self, selector, name):
        return self.page.locator(selector).evaluate_all("(all, name) => all.map(it => it.dataset[name])", name)

    def move(self, act):
        """Do something that makes a move, and wait until the agents have answered it."""
        before = self.page.get_attribute(".felt", "data-moment")
        act()
        self.page.locator(f".felt:not([data-moment='{before}'])").locator(SETTLED).wait_for()

    def click(self, selector):
        self.move(self.page.locator(selector).first.click)

    def press(self, key):
        self.move(lambda: self.page.keyboard.press(key))

    def pick(self, *cards):
        """Click the corner of each card, which is all that shows of it."""
        for card in cards:
            self.page.locator(f".hand [data-card='{card}'][aria-pressed=false]").first.click(position={"x": 9, "y": 30})

    def take_down_to(self, card):
        self.move(lambda: self.page.click(f".discards button[data-card='{card}']", position={"x": 9, "y": 30}))

    def play_a_move(self):
        """Take deep, call Kentucky, lay down and knock as soon as it can, and throw the highest loose card."""
        offered = {action.split()[0] for action in self.offered()}
        if deep := self._data(".discards button.card:not(:last-child)", "card"):
            self.take_down_to(deep[0])
        elif key := next((key for kind, key in KEYS.items() if kind in offered), None):
            self.press(key)
        else:
            knocks = self.marked("knock") + self.marked("declare")
            free = [card for card in self._data(".hand .card:not(.stuck)", "card") if card != "JK"]
            self.pick((knocks or free or ["JK"])[-1])
            self.press("k" if knocks else "x")

    def play_hand(self):
        while not self.is_over:
            self.play_a_move()
