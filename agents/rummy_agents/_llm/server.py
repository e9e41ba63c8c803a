"""Asking an OpenAI-compatible server for a chat completion, within a time limit."""

import asyncio
import os
import re
import time
from functools import cache
from threading import Thread
from typing import Any

import httpx2
import tenacity
from pydantic import BaseModel, Field, ValidationError

from rummy_agents._core.faults import OutOfTime, ServerFault

USUAL_KEY = "OPENAI_API_KEY"
_OPENAI_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
_ATTEMPTS = 4  # for a server that fails or cannot be reached. A rate limit is waited out until the time limit.
_BACK_OFF = tenacity.wait_exponential(0.5, max=60) + tenacity.wait_random(0, 0.5)  # so that parallel games drift apart
_UNPAID = re.compile(r"quota|billing|credit|spend|usage_limit|terminated")  # in the code of a 429 that will not pass


class _Message(BaseModel):
    content: str | list[dict[str, Any]] | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: dict[str, Any] | None = None

    @property
    def text(self) -> str:
        """What the model said. Of a list of parts, that is the text and not the thinking."""
        content = self.choices[0].message.content or ""
        if isinstance(content, str):
            return content
        return "".join(str(part.get("text")) for part in content if part.get("type") in ("text", "output_text"))


class _Failure(Exception):
    """A request that failed, with its HTTP status, 503 if it had none, and the seconds that it was asked to wait."""

    def __init__(self, reason: str, status: int = 503, wait: float = 0) -> None:
        super().__init__(reason)
        self.status, self.wait = status, wait


@cache
def _connections(process: int) -> tuple[httpx2.AsyncClient, asyncio.AbstractEventLoop]:
    """A process's games share them. Only an asynchronous request can be ended while its response trickles in."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return httpx2.AsyncClient(timeout=None, limits=httpx2.Limits(max_connections=None), follow_redirects=True), loop


class Server:
    """The key is that in `key_env`. With none named, OpenAI's usual one goes to OpenAI's own hosts and to no other."""

    def __init__(self, url: str, key_env: str | None, time_limit: float) -> None:
        self._url, self._time_limit = url, time_limit
        address = httpx2.URL(url)
        is_openai = address.scheme == "https" and f".{address.host}".endswith(".api.openai.com")
        key_env = key_env or (USUAL_KEY if is_openai else "")
        self._key = os.environ.get(key_env, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ServerFault(f"cannot use the key in {key_env}: it has characters that no key has")
        headers = {header: os.environ.get(variable) for header, variable in _OPENAI_HEADERS.items() if is_openai}
        headers["Authorization"] = self._key and f"Bearer {self._key}"
        self._headers = {header: value for header, value in headers.items() if value}

    def complete(self, request: dict[str, Any]) -> Completion:
        deadline, statuses = time.monotonic() + self._time_limit, []

        def may_pass(error: BaseException) -> bool:
            statuses.append(status := getattr(error, "status", 0))
            return status == 429 or (status >= 500 and len(statuses) - statuses.count(429) < _ATTEMPTS)

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(may_pass),
            wait=lambda state: max(_BACK_OFF(state), state.outcome.exception().wait),  # type: ignore[union-attr]
            stop=tenacity.stop_before_delay(self._time_limit),
            reraise=True,
        )
        try:
            return retrying(self._attempt, request, deadline)
        except _Failure as failure:
            reason = self.without_key(" ".join(str(failure).split()))[:300]
            if failure.status in (401, 403) and not self._key:
                reason += ". No key was sent: name the variable that holds one with key_env"
            raise ServerFault(f"got no answer from {self._url}: {reason}") from None

    def _attempt(self, request: dict[str, Any], deadline: float) -> Completion:
        client, loop = _connections(os.getpid())
        post = client.post(f"{self._url.rstrip('/')}/chat/completions", json=request, headers=self._headers)
        sent = asyncio.run_coroutine_threadsafe(post, loop)
        try:
            return _completion_in(sent.result(deadline - time.monotonic()))
        except TimeoutError:
            raise OutOfTime(f"did not answer within its time limit of {self._time_limit:g} s") from None
        except httpx2.HTTPError as error:
            raise _Failure(str(error) or type(error).__name__) from None
        finally:
            sent.cancel()

    def without_key(self, text: str) -> str:
        """A server may quote the key back. A word as short as `none` is a placeholder for servers that need no key."""
        return text.replace(self._key, "[the key]") if len(self._key) > 6 else text


def _completion_in(response: httpx2.Response) -> Completion:
    """Gateways report an error inside a response of status 200, and that counts as the status that it names."""
    try:
        body = response.json()
    except ValueError:
        body = None
    match body:
        case {"error": dict(error)} | {"choices": [{"error": dict(error)}, *_]} if error:
            pass
        case {"error": str(message)} if message:
            error = {"message": message}
        case _ if not response.is_success:
            error = {"message": response.text}
        case _:
            try:
                return Completion.model_validate(body)
            except ValidationError:
                raise _Failure("it sent no chat completion. Such a url usually ends in /v1", 404) from None
    status, code = response.status_code, f"{error.get('code')} {error.get('type')}"
    if response.is_success:
        named = re.match(r"[45]\d\d\b", code)
        status = int(named[0]) if named else 429 if "rate_limit" in code or _UNPAID.search(code) else 500
    asked = re.fullmatch(r"\d{1,9}(\.\d+)?", response.headers.get("retry-after", ""))
    reason = f"error {status}, {error.get('message') or error.get('code') or response.reason_phrase}"
    raise _Failure(reason, 402 if _UNPAID.search(code) else status, float(asked[0]) if asked else 0)
