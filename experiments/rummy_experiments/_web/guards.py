"""What the server refuses before it reads a request, and what it tells the browser never to do."""

import ipaddress
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from fastapi import HTTPException, Request, Response
from fastapi.exception_handlers import http_exception_handler

MAX_UPLOAD_BYTES = 10 * 2**20
MAX_REQUEST_BYTES = 64 * 2**10
UPLOADS = "/api/replays"

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def _is_ours(host: str, own_name: str) -> bool:
    """Another site can point its own name at this machine, but can never be an address or `localhost`."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in ("localhost", own_name.lower()) or bool(ipaddress.ip_address(name))
    except ValueError:
        return False


def _check(request: Request, own_name: str) -> None:
    headers, path = request.headers, request.scope["path"]
    host = headers.get("host", "")
    if not _is_ours(host, own_name):
        raise HTTPException(403, "this server answers only to localhost, to an address, or to the name given as --host")
    from_elsewhere = headers.get("sec-fetch-site") not in (None, "none", "same-origin") and path != "/"
    if from_elsewhere or headers.get("origin") not in (None, f"http://{host}"):
        raise HTTPException(403, "other sites' pages may not use this server")
    if "transfer-encoding" in headers:
        raise HTTPException(411, "a request must state its length")
    length = int(headers.get("content-length", 0))
    if path == UPLOADS and length > MAX_UPLOAD_BYTES:
        raise HTTPException(
            413, f"an upload is limited to {MAX_UPLOAD_BYTES >> 20} MB: name a larger record to rummy serve"
        )
    if path != UPLOADS and length > MAX_REQUEST_BYTES:
        raise HTTPException(413, f"a request is limited to {MAX_REQUEST_BYTES >> 10} KB")


async def guard(own_name: str, request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    try:
        _check(request, own_name)
    except HTTPException as refusal:
        response = await http_exception_handler(request, refusal)
    else:
        response = await answer(request)
    response.headers.update(_HEADERS)
    return response
