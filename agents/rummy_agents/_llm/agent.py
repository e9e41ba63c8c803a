"""`llm:model=…,url=…`: a language model behind an OpenAI-compatible endpoint."""

import os
import random
import re
import time
from functools import cache
from importlib.util import find_spec
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rummy_agents._core.agent import Agent, AgentError, Fault, OutOfTime, Player
from rummy_agents._core.process import checked_time_limit
from rummy_agents._llm.reply import move_in
from rummy_env._base.errors import unknown
from rummy_env._game.view import View
from rummy_env._rules.options import Rules

_USUAL_KEY = "OPENAI_API_KEY"
_TASK = "You are playing a game of rummy. Play to win. These are the rules."
_FORMAT = 'Choose one legal move. You may think first. End your reply with a line that has "Move:" and then the move.'
_FIRST_WAIT, _LONGEST_WAIT = 0.5, 60.0  # seconds between attempts at one request
_ATTEMPTS = 4  # for a server that fails or cannot be reached. A rate limit is waited out until the time limit.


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
    url: str
    key_env: str = _USUAL_KEY
    instructions: str = ""
    parallel: int = Field(8, ge=1, le=256)
    time_limit: float = 600


def _checked(params: dict[str, Any]) -> _Settings:
    """No refusal quotes a value, which may be a key in the wrong place."""
    hint = f"put a key in the environment variable {_USUAL_KEY}, or name another variable with key_env"
    for name in params.keys() - _Settings.model_fields:
        raise AgentError(hint if "key" in name else unknown("parameter", name, _Settings.model_fields))
    if not {"model", "url"} <= params.keys():
        raise AgentError("name the model and its server, as in llm:model=my-model,url=http://localhost:8000/v1")
    try:
        settings = _Settings(**params)
    except ValidationError as error:
        problem = error.errors()[0]
        raise AgentError(f"parameter {problem['loc'][0]}: {problem['msg'].lower()}") from None
    if re.search(r"[@?#]", settings.url):
        raise AgentError(f"the url is stored with results, so it may hold no password or query: {hint}")
    if not re.fullmatch(r"https?://[^\s/]+\S*", settings.url):
        raise AgentError("the url must start with http:// or https://, as in http://localhost:8000/v1")
    if settings.key_env != _USUAL_KEY and settings.key_env not in os.environ:
        raise AgentError("key_env must be the name of an environment variable that is set")
    return settings


class LanguageModel(Agent):
    """It holds the name of the key's variable and never the key, so the key is not pickled or stored with it."""

    _is_slow = True
    _on_illegal = "retry"
    _time_limit: float

    def __init__(self, **params: Any) -> None:
        self._settings = _checked(params)
        self._time_limit, self._concurrency = checked_time_limit(self._settings.time_limit), self._settings.parallel
        if not find_spec("openai"):
            raise AgentError('it needs openai, from the llm extra: pip install "rummy-lab[llm]"')

    def _seat(self, rules: Rules, seat: int, key: int) -> Player:
        return _Conversation(self._settings, rules, self._time_limit)

    def _microseconds(self, rules: Rules) -> float:
        return 10_000_000


@cache
def _client(url: str, key: str) -> Any:
    """One client, with its pool of connections, serves every game. Its own retries would overrun a time limit."""
    from openai import OpenAI

    return OpenAI(base_url=url, api_key=key or "none", max_retries=0)


class _Conversation(Player):
    """Each move is a new conversation, since the prompt holds the whole hand so far. Only a retry continues one."""

    def __init__(self, settings: _Settings, rules: Rules, time_limit: float) -> None:
        self._settings, self._time_limit = settings, time_limit
        self._key = os.environ.get(settings.key_env, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise Fault(f"cannot use the key in {settings.key_env}: it has characters that no key has")
        self._chat = _client(settings.url, self._key).chat.completions
        self._system = "\n\n".join(filter(None, [_TASK, rules.describe(), settings.instructions, _FORMAT]))
        self._messages: list[dict[str, str]] = []
        self._refusal = ""

    def act(self, view: View) -> str:
        legal = view.legal_actions()
        if len(legal) == 1:
            return legal[0]
        if self._refusal:
            question = f"That is not a legal move: {self._refusal}\nThe legal moves are: {', '.join(legal)}"
        else:
            question, self._messages = view.prompt(), [{"role": "system", "content": self._system}]
        self._messages.append({"role": "user", "content": f"{question}\n{_FORMAT}"})
        self._refusal, reply = "", self._reply()
        self._messages.append({"role": "assistant", "content": reply or "(no reply)"})
        return move_in(reply, legal)

    def _refused(self, reason: str) -> None:
        self._refusal = reason

    def _reply(self) -> str:
        completion = self._completion()
        if not getattr(completion, "choices", None):
            raise Fault(f"got no chat completion from {self._settings.url}: such a url usually ends in /v1")
        if usage := completion.usage:
            read, written = self._tokens
            self._tokens = read + (usage.prompt_tokens or 0), written + (usage.completion_tokens or 0)
        return self._without_key(completion.choices[0].message.content or "")

    def _completion(self) -> Any:
        import openai

        request = self._settings.model_dump(include=set(_Sampling.model_fields), exclude_none=True)
        late = f"did not answer within its time limit of {self._time_limit:g} s"
        deadline, attempts, failures = time.monotonic() + self._time_limit, 0, 0
        while True:
            try:
                return self._chat.create(messages=self._messages, timeout=deadline - time.monotonic(), **request)
            except openai.APITimeoutError:
                raise OutOfTime(late) from None
            except openai.APIError as error:
                reason = self._without_key(" ".join(error.message.split()))[:300]
                is_limited = isinstance(error, openai.RateLimitError) and error.code != "insufficient_quota"
                may_pass = is_limited or isinstance(error, openai.InternalServerError | openai.APIConnectionError)
                failures += not is_limited
                if not may_pass or failures == _ATTEMPTS:
                    raise Fault(f"got no answer from {self._settings.url}: {reason}") from None
                wait, attempts = _wait(error, attempts), attempts + 1
            if time.monotonic() + wait >= deadline:
                raise OutOfTime(f"{late}: {reason}")
            time.sleep(wait)

    def _without_key(self, text: str) -> str:
        """A server may quote the key back. A word as short as `none` is a placeholder for servers that need no key."""
        return text.replace(self._key, "[the key]") if len(self._key) > 6 else text


def _wait(error: Exception, attempt: int) -> float:
    """Exponential back-off, or what the server asks for if that is longer. Jitter keeps parallel games apart."""
    asked = getattr(getattr(error, "response", None), "headers", {}).get("retry-after", "")
    backoff = min(_FIRST_WAIT * 2 ** min(attempt, 10), _LONGEST_WAIT) * random.SystemRandom().uniform(0.5, 1)
    return max(backoff, float(asked) if re.fullmatch(r"\d{1,9}(\.\d+)?", asked) else 0)
