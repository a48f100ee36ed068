"""A WSGI and an ASGI application that compute a little and wait a little."""

import asyncio
import json
import time

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route


def list_products():
    time.sleep(0.002)
    return [{"id": number, "name": f"product {number}"} for number in range(50)]


def wsgi(environ, start_response):
    body = json.dumps(list_products()).encode()
    start_response("200 OK", [("Content-Length", str(len(body)))])
    return [body]


def on_anyio_thread(request):
    return JSONResponse(list_products())


async def on_default_executor(request):
    return JSONResponse(await asyncio.to_thread(list_products))


asgi = Starlette(routes=[Route("/anyio", on_anyio_thread), Route("/asyncio", on_default_executor)])
