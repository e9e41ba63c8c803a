"""`llm:model=…,url=…`: a language model behind an OpenAI-compatible endpoint."""

import copy
import json
import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, HttpUrl, ValidationError

from rummy_agents._core.agent import Agent, Player
from rummy_agents._core.faults import AgentError, Fault, NoMove
from rummy_agents._core.process import checked_time_limit
from rummy_agents._llm.reply import FORMAT, Messages, chat_messages, parse_move
from rummy_env._base.errors import IllegalAction, unknown
from rummy_env._game.view import View
from rummy_env._rules.options import Rules

_TRANSCRIPT_FORMAT = 1
_FINISHED = ("stop", "eos", "eos_token", "end_turn", "stop_sequence")  # servers' words for a reply that is whole
_FIRST_PATIENCE, _PATIENCE = 20, 200  # illegal answers in a row that stop a run: before any legal one, and after


class _Sampling(BaseModel):
    """The parameters that go into each request. One that is not given is left out, since some models refuse each."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    model: str
    temperature: float | None = Field(None, ge=0)
    top_p: float | None = Field(None, gt=0, le=1)
    seed: int | None = None
    max_tokens: int | None = Field(None, ge=1)
    max_completion_tokens: int | None = Field(None, ge=1)
    reasoning_effort: str | None = None


class _Settings(_Sampling):
    url: HttpUrl
    key_env: str | None = None
    instructions: str = ""
    parallel: int = Field(8, ge=1, le=256)
    time_limit: float = 600


def _checked(params: dict[str, Any]) -> _Settings:
    """No refusal quotes a value, which may be a key in the wrong place."""
    hint = "put a key in an environment variable, and name that variable with key_env"
    for name in params.keys() - _Settings.model_fields:
        raise AgentError(hint if "key" in name else unknown("parameter", name, _Settings.model_fields))
    if not {"model", "url"} <= params.keys():
        raise AgentError("name the model and its server, as in llm:model=my-model,url=http://localhost:8000/v1")
    if re.search(r"[@?#]", str(params["url"])):
        raise AgentError(f"the url is stored with results, so it may hold no password or query: {hint}")
    if not re.fullmatch(r"https?://[^\s/]+\S*", str(params["url"])):
        raise AgentError("the url must start with http:// or https://, as in http://localhost:8000/v1")
    if params.get("reasoning_effort", "") is None:  # the word "none", which is one of its levels
        params = params | {"reasoning_effort": "none"}
    try:
        settings = _Settings(**params)
    except ValidationError as error:
        problem = error.errors()[0]
        raise AgentError(f"parameter {problem['loc'][0]}: {problem['msg'].lower()}") from None
    if settings.key_env and settings.key_env not in os.environ:
        raise AgentError("key_env must be the name of an environment variable that is set")
    return settings


class LanguageModel(Agent):
    """It holds the name of the key's variable and never the key, so the key is not pickled or stored with it."""

    _is_slow = True
    _on_illegal = "retry"
    _time_limit: float
    _transcript: Path | None = None

    def __init__(self, **params: Any) -> None:
        self._settings = _checked(params)
        self._time_limit, self._concurrency = checked_time_limit(self._settings.time_limit), self._settings.parallel
        self._answers = {"legal": 0, "illegal since": 0}  # in all its games: its copies share the dict
        if not find_spec("httpx2"):
            raise AgentError('it needs the llm extra: pip install "rummy-lab[llm]"')

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        return _Conversation(self)

    def _transcribed(self, path: Path) -> Agent:
        twin = copy.copy(self)
        twin._transcript = path
        return twin

    def _microseconds(self, rules: Rules) -> float:
        return 10_000_000


class _Conversation(Player):
    """Each move is a new conversation, since the prompt holds the whole hand so far. Only a retry continues one."""

    def __init__(self, model: LanguageModel) -> None:
        from rummy_agents._llm.server import Server

        self._model, self._settings = model, model._settings
        self._server = Server(str(self._settings.url), self._settings.key_env, model._time_limit)
        self._messages: Messages = []
        self._refusal = ""

    def act(self, view: View) -> str:
        legal, answers = view.legal_actions(), self._model._answers
        if len(legal) == 1:
            return legal[0]
        if self._refusal:
            again = f"That is not a legal move: {self._refusal}\nThe legal moves are: {', '.join(legal)}\n{FORMAT}"
            self._messages, self._refusal = [*self._messages, {"role": "user", "content": again}], ""
        else:
            self._messages = chat_messages(view, self._settings.instructions)
        try:
            move = parse_move(self._reply(), view)
        except IllegalAction as reason:
            self._transcribe(view, None, str(reason))
            answers["illegal since"] += 1
            if answers["illegal since"] >= (patience := _PATIENCE if answers["legal"] else _FIRST_PATIENCE):
                raise Fault(f"made no move of its own in {patience} answers. The last was refused: {reason}") from None
            return NoMove(reason)
        self._transcribe(view, move, None)
        answers.update({"legal": answers["legal"] + 1, "illegal since": 0})
        return move

    def _transcribe(self, view: View, move: str | None, refusal: str | None) -> None:
        """A line is written as soon as its reply is in, so that a run which stops keeps the replies that stopped it."""
        if path := self._model._transcript:
            who = {"format": _TRANSCRIPT_FORMAT, "agent": self._model.name, "hand": view.hand_number, "seat": view.seat}
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                file.write(json.dumps(who | {"move": move, "refusal": refusal, "messages": self._messages}) + "\n")

    def _refused(self, reason: str) -> None:
        self._refusal = reason

    def _reply(self) -> str:
        """The model's next message. One that is unfinished is illegal, whatever it says."""
        sampling = self._settings.model_dump(include=set(_Sampling.model_fields), exclude_none=True)
        completion = self._server.complete(sampling | {"messages": self._messages})
        (read, written), usage = self._tokens, completion.usage or {}
        self._tokens = read + (usage.get("prompt_tokens") or 0), written + (usage.get("completion_tokens") or 0)
        reply, ending = self._server.without_key(completion.text), completion.choices[0].finish_reason or "stop"
        self._messages.append({"role": "assistant", "content": reply or "(no reply)"})
        if ending.lower() not in _FINISHED:
            advice = ": the model must be briefer, or have more max_tokens" * (ending == "length")
            raise IllegalAction(f"the reply was cut off, with finish_reason {ending!r}{advice}")
        return reply
