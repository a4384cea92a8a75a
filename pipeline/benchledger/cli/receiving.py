"""Runs the HTTP receiver, with its publisher if it has one."""

import asyncio
import socket

import uvicorn

from benchledger.cli.console import progress, say
from benchledger.cli.publisher import Publisher
from benchledger.cli.startup import listen, prepare
from benchledger.core.home import Home
from benchledger.ingest.uploads.server import create_app


def receive(home: Home, bind: str, port: int, token: str, admin: str, publishes: bool) -> None:
    if publishes:
        prepare(home)
    publisher = Publisher(home) if publishes else None

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            if publisher:  # first, as uvicorn would wait for the senders who wait for it
                await asyncio.to_thread(publisher.stop)
            await super().shutdown(sockets)

    server = Server(uvicorn.Config(create_app(home, token, admin, publisher), log_level="warning"))
    with listen(bind, port) as listener, progress(as_lines=True):
        say(f"Receiving uploads at http://{bind}:{listener.getsockname()[1]} into {home.root}")
        if publisher:
            publisher.start()
        server.run([listener])
