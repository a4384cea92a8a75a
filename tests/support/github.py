"""A stand-in for GitHub on loopback: the commits API, raw files and git of local repositories."""

import contextlib
import json
import os
import re
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, dict(self.headers), self.body))
        with contextlib.suppress(ConnectionError):
            fault = next((f for part, f in self.server.faults.items() if part in self.path), None)
            if fault is None or fault(self) is NotImplemented:
                self.serve()

    do_POST = do_GET  # noqa: N815

    def serve(self):
        if match := re.fullmatch(r"/api/repos/([^/]+/[^/]+)/commits/(.+)", self.path):
            commit = self.git(match[1], "rev-parse", "--verify", f"{unquote(match[2])}^{{commit}}")
            etag = f'"{commit.decode().strip()}"' if commit else None
            if etag and self.headers["If-None-Match"] == etag:
                return self.reply(304)
            return self.reply(200, commit.strip(), {"ETag": etag}) if commit else self.reply(404)
        if match := re.fullmatch(r"/raw/([^/]+/[^/]+)/(\w+)/(.+)", self.path):
            content = self.git(match[1], "show", f"{match[2]}:{match[3]}")
            return self.reply(404) if content is None else self.reply(200, content)
        match = re.fullmatch(r"/git/([^/]+/[^/]+)(/[^?]+)\??(.*)", self.path)
        if match and match[1] in self.server.repos:
            return self.smart_http(self.server.repos[match[1]], match[2], match[3])
        return self.reply(200 if self.path == "/hook" else 404)

    def git(self, name, *arguments):
        if repo := self.server.repos.get(name):
            done = subprocess.run(["git", "-C", repo.path, *arguments], capture_output=True)
            return None if done.returncode else done.stdout
        return None

    def smart_http(self, repo, path, query):
        environment = {
            "GIT_PROJECT_ROOT": str(repo.path),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": f"/.git{path}",
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
        }
        command = ["git", "-c", "uploadpack.allowFilter=true", "http-backend"]
        done = subprocess.run(
            command, input=self.body, env=os.environ | environment, capture_output=True
        )
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        self.server.git_bytes += len(body)
        self.reply(200, body, dict(line.split(": ", 1) for line in head.decode().splitlines()))


class GitHub(ThreadingHTTPServer):
    """`faults` maps part of a path to a function that answers in its place."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.repos, self.faults, self.requests, self.git_bytes = {}, {}, [], 0
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.settings = {f"{part}_url": f"{self.url}/{part}" for part in ("api", "raw", "git")}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def paths(self, prefix):
        return [path for path, _, _ in self.requests if path.startswith(prefix)]

    def notifications(self):
        return [json.loads(body) for path, _, body in self.requests if path == "/hook"]


def _exhausted(request):
    reset = int(time.time()) + 3000
    request.reply(403, headers={"x-ratelimit-remaining": 0, "x-ratelimit-reset": reset})


# Name: the service that fails, how, and words that the message must have.
FAULTS = {
    "stall": ("api", lambda _: time.sleep(3), "timed out"),
    "cut": ("raw", lambda r: r.reply(200, b"Organiz", {"Content-Length": 9999}), "cut off"),
    "quota": ("api", _exhausted, "403, rate limit"),
    "throttled": ("api", lambda r: r.reply(429, headers={"Retry-After": 900}), "429, rate limit"),
    "gone": ("api", lambda r: r.reply(404), "404"),
    "broken": ("api", lambda r: r.reply(500), "500"),
    "portal": ("api", lambda r: r.reply(200, b"<html>Log in</html>"), "HTML page"),
    "proxy": ("raw", lambda r: r.reply(200, b"<html>Log in</html>"), "HTML page"),
}
