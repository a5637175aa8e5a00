"""A stand-in for the part of Google Drive's API, version 3, that rclone uses.

rclone has no setting for Drive's address, so this is its HTTPS proxy, on loopback. The proxy
answers by itself, and connects to nothing.
"""

import hashlib
import json
import re
import ssl
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

from remotes import Place, rclone_settings

HOST = "www.googleapis.com"
FOLDER = "application/vnd.google-apps.folder"
TIME = "2020-01-01T00:00:00.000Z"


@dataclass
class Node:
    id: str
    name: str
    parent: str
    # None for a folder.
    content: bytes | None
    trashed: bool = False

    def resource(self):
        fields = {"id": self.id, "name": self.name, "parents": [self.parent]}
        fields |= {"trashed": self.trashed, "modifiedTime": TIME, "createdTime": TIME}
        if self.content is None:
            return fields | {"mimeType": FOLDER}
        digest = hashlib.md5(self.content).hexdigest()
        size = str(len(self.content))
        return fields | {"mimeType": "text/plain", "size": size, "md5Checksum": digest}


class Drive(Place):
    """Names may be equal, and what is in a trashed folder is out of sight."""

    def start(self):
        self.nodes = {"root": Node("root", "My Drive", "", None)}
        self.ids = count()
        self.lock = threading.RLock()
        self.other_hosts = []
        # Drive promises no order in a listing.
        self.newest_first = False
        # Tests set these, to act beside a request, and to refuse a download or a search.
        self.before_create = lambda name, parent, content: None
        self.refuses_download = lambda node: False
        self.after_download = lambda node: None
        self.refuses_search = lambda name: False

        key, certificate = self.folder / "key.pem", self.folder / "certificate.pem"
        self.run(
            *("openssl", "req", "-x509", "-nodes", "-days", "2"),
            *("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"),
            *("-subj", f"/CN={HOST}", "-addext", f"subjectAltName=DNS:{HOST}"),
            *("-keyout", key, "-out", certificate),
        )
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(certificate, key)
        server = ThreadingHTTPServer(("127.0.0.1", 0), Proxy)
        server.drive = self
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        self.callback(server.server_close)
        self.callback(server.shutdown)

        token = {"access_token": "a test's own", "expiry": "2999-01-01T00:00:00Z"}
        self.env = rclone_settings(type="drive", token=json.dumps(token), pacer_min_sleep="1ms")
        proxy = f"http://127.0.0.1:{server.server_port}"
        self.env |= {"HTTPS_PROXY": proxy, "HTTP_PROXY": proxy, "RCLONE_CA_CERT": str(certificate)}

    def add(self, name, parent="root", content=None):
        with self.lock:
            node = Node(f"id{next(self.ids)}", name, parent, content)
            self.nodes[node.id] = node
            return node

    def children(self, parent):
        with self.lock:
            nodes = self.nodes.values()
            return [node for node in nodes if node.parent == parent and not node.trashed]

    def walk(self, parent="root", prefix=""):
        """Each path that is in sight, with its node."""
        for node in self.children(parent):
            yield prefix + node.name, node
            yield from self.walk(node.id, f"{prefix}{node.name}/")

    def at(self, path):
        return [node for each, node in self.walk() if each == path]

    def duplicates(self):
        paths = [path for path, _ in self.walk()]
        return {path for path in paths if paths.count(path) > 1}

    def search(self, query):
        parents = re.findall(r"'([^']*)' in parents", query)
        names = re.findall(r"name='([^']*)'", query)
        if any(map(self.refuses_search, names)):
            return refusal(403)
        found = [
            node.resource()
            for node in self.nodes.values()
            if node.parent in parents
            and (not names or node.name in names)
            and not ("trashed=false" in query and self.is_trashed(node))
            and not (f"mimeType='{FOLDER}'" in query and node.content is not None)
            and not (f"mimeType!='{FOLDER}'" in query and node.content is None)
        ]
        return 200, {"files": found[::-1] if self.newest_first else found}

    def is_trashed(self, node):
        return node.trashed or (node.id != "root" and self.is_trashed(self.nodes[node.parent]))

    def answer(self, method, id, options, fields, content):
        if method == "POST":
            self.before_create(fields["name"], fields["parents"][0], content)
            return 200, self.add(fields["name"], fields["parents"][0], content).resource()
        with self.lock:
            if not id:
                return self.search(options["q"])
            if not (node := self.nodes.get(id)):
                return refusal(404)
            if method == "PATCH":
                node.name = fields.get("name", node.name)
                node.trashed = fields.get("trashed", node.trashed)
                node.parent = options.get("addParents", node.parent)
                node.content = node.content if content is None else content
            elif options.get("alt") == "media":
                reply = refusal(403) if self.refuses_download(node) else (200, node.content)
                self.after_download(node)
                return reply
            return 200, node.resource()


def refusal(code):
    return code, {"error": {"code": code, "message": "Refused", "errors": [{"reason": "refused"}]}}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        """Keeps requests out of the test's output."""


class Proxy(Handler):
    def do_CONNECT(self):
        self.close_connection = True
        if self.path != f"{HOST}:443":
            self.server.drive.other_hosts.append(self.path)
            return self.send_error(403)
        self.send_response(200)
        self.end_headers()
        try:
            with self.server.drive.tls.wrap_socket(self.connection, server_side=True) as inner:
                API(inner, self.client_address, self.server)
        except OSError:
            # rclone ends without closing its connections.
            return


class API(Handler):
    def do_GET(self):
        address = urlsplit(self.path)
        id = address.path.partition("/drive/v3/files")[2].strip("/")
        options = dict(parse_qsl(address.query))
        body, content = self.body(), None
        if options.get("uploadType") == "multipart":
            parts = body.split(b"--" + self.headers.get_boundary().encode())[1:3]
            body, content = (part.partition(b"\r\n\r\n")[2][:-2] for part in parts)
        fields = json.loads(body or "{}") or {}
        code, answer = self.server.drive.answer(self.command, id, options, fields, content)
        answer = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(code)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    do_POST = do_PATCH = do_GET

    def body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)
