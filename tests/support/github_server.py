"""A stand-in for GitHub on the loopback interface: the REST endpoints that trtbot uses, git over HTTP, and Git LFS."""

import base64
import json
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.support import openapi
from tests.support.github_state import ROUTES, GitHubState, Refusal

# The system's own, so that an old git at the front of PATH is used by trtbot alone.
SERVERS_GIT = shutil.which("git", path=os.defpath) or "git"
WRITE_TOKEN = "ghs_write0123456789"
READ_TOKEN = "ghs_read0123456789"


@dataclass
class Exchange:
    verb: str
    route: str
    query: dict
    body: object
    status: int = 0
    reply: object = None


@dataclass
class Fault:
    """Spoils the next `times` requests whose "VERB /path" matches."""

    pattern: str
    status: int | None = 502  # None drops the connection
    times: int = 1
    carried_out: bool = False  # GitHub does what was asked, and only the reply is spoiled
    message: str = "Server Error"
    headers: dict = field(default_factory=dict)


class GitHubServer(ThreadingHTTPServer):
    def __init__(self, git_root, described=False):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.git_root = git_root
        self.described = described  # replies then have every field that the OpenAPI description requires
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.state = GitHubState()
        self.exchanges: list[Exchange] = []
        self.faults: list[Fault] = []
        self.before_request: Callable[[str], None] = lambda request: None
        self.lfs_objects: dict[str, bytes] = {}
        self.files: dict[str, bytes] = {}  # served under /files/
        self.downloads: list[str] = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def take_fault(self, request):
        fault = next((fault for fault in self.faults if fault.times and re.search(fault.pattern, request)), None)
        if fault:
            fault.times -= 1
        return fault


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        address = urlsplit(self.path)
        self.content = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        request = f"{self.command} {address.path}"
        self.server.before_request(request)
        fault = self.server.take_fault(request)
        if not fault or fault.carried_out:
            answer = self._answer(address.path, address.query)
        if not fault:
            self._send(*answer)
        elif fault.status:
            self._send(fault.status, {"message": fault.message}, fault.headers)

    do_POST = do_PATCH = do_DELETE = do_GET  # noqa: N815

    def _answer(self, path, query):
        if path.startswith("/files/"):
            name = path.removeprefix("/files/")
            self.server.downloads.append(name)
            content = self.server.files.get(name) or self.server.lfs_objects.get(name)
            return (200, content) if content else (404, {"message": "Not Found"})
        if self._token() not in (WRITE_TOKEN, READ_TOKEN):
            return 401, {"message": "Bad credentials"}
        if path.startswith("/api/v3/"):
            return self._rest(path.removeprefix("/api/v3"), dict(parse_qsl(query)))
        return self._lfs_batch() if path.endswith(".git/info/lfs/objects/batch") else self._git(path, query)

    def _token(self):
        scheme, _, value = self.headers.get("Authorization", "").partition(" ")
        return base64.b64decode(value).decode().partition(":")[2] if scheme.lower() == "basic" else value

    def _rest(self, path, query):
        for (verb, route), endpoint in ROUTES.items():
            if verb == self.command and (match := re.fullmatch(re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", route), path)):
                exchange = Exchange(verb, route, query, json.loads(self.content) if self.content else None)
                self.server.exchanges.append(exchange)
                names = {name: unquote(value) for name, value in match.groupdict().items()}
                return self._call(endpoint, exchange, names)
        return 404, {"message": "Not Found"}

    def _call(self, endpoint, exchange, names):
        try:
            if exchange.verb != "GET" and self._token() == READ_TOKEN:
                raise Refusal(403, "Resource not accessible by integration")
            exchange.status, reply = endpoint(self.server.state, exchange.body, **names, **exchange.query)
        except Refusal as refusal:
            exchange.status, reply = refusal.args[0], {"message": refusal.args[1]}
        reply, headers = self._page(reply, exchange.query)
        if self.server.described and exchange.status < 300:
            reply = openapi.complete(exchange.route, exchange.verb, exchange.status, reply)
        exchange.reply = json.loads(json.dumps(reply))
        return exchange.status, reply, headers

    def _page(self, reply, query):
        if not isinstance(reply, list):
            return reply, {}
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        link = {"Link": f'<{self.server.url}/next>; rel="next"'} if page * size < len(reply) else {}
        return reply[(page - 1) * size : page * size], link

    def _lfs_batch(self):
        def offer(wanted):
            if wanted["oid"] not in self.server.lfs_objects:
                return {**wanted, "error": {"code": 404, "message": "Object does not exist on the server"}}
            return {**wanted, "actions": {"download": {"href": f"{self.server.url}/files/{wanted['oid']}"}}}

        return 200, {"objects": [offer(wanted) for wanted in json.loads(self.content)["objects"]]}

    def _git(self, path, query):
        if "receive-pack" in self.path and self._token() == READ_TOKEN:
            return 403, b"Write access to repository not granted."
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.git_root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "REMOTE_USER": "token",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
        }
        output = subprocess.run(
            [SERVERS_GIT, "http-backend"], input=self.content, env=variables, capture_output=True
        ).stdout
        head, _, content = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(headers.pop("Status", "200")[:3]), content, headers

    def _send(self, status, reply, headers=None):
        content = reply if isinstance(reply, bytes) else b"" if reply is None else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Length": str(len(content)), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)
