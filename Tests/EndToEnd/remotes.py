"""The places that a remote can be: a folder, and real S3 and WebDAV servers on loopback."""

import socket
from itertools import count

from harness import tool
from services import Service

NAMES = count()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def rclone_settings(**settings):
    return {f"RCLONE_CONFIG_FAR_{name.upper()}": value for name, value in settings.items()}


class Place(Service):
    def new_target(self):
        """What Coffer calls a place that has not been used, and what rclone calls it."""
        name = f"far:vault{next(NAMES)}/with space"
        return f"rclone:{name}", name

    def rclone(self, *words, **options):
        return self.run("rclone", "--quiet", *words, **options)

    def files(self, name):
        return sorted(self.rclone("lsf", "--recursive", "--files-only", name).splitlines())


class Folder(Place):
    def start(self):
        pass

    def new_target(self):
        name = str(self.folder / f"vault {next(NAMES)}")
        return name, name


class WebDAV(Place):
    def start(self):
        self.port = port = free_port()
        self.env = rclone_settings(type="webdav", url=f"http://127.0.0.1:{port}")
        (self.folder / "served").mkdir()
        self.server = self.daemon(
            *f"rclone serve webdav {self.folder}/served --addr 127.0.0.1:{port}".split(),
            until=lambda: is_listening(port),
        )


class S3(Place):
    def start(self):
        self.port = port = free_port()
        user, password = "tester", "a test's own"
        self.env = rclone_settings(
            type="s3",
            provider="Minio",
            endpoint=f"http://127.0.0.1:{port}",
            access_key_id=user,
            secret_access_key=password,
        )
        self.daemon(
            tool("minio"),
            *f"server {self.folder}/served --address 127.0.0.1:{port}".split(),
            env={"MINIO_ROOT_USER": user, "MINIO_ROOT_PASSWORD": password}
            | {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off"},
            until=lambda: is_listening(port),
        )
        self.rclone("mkdir", "far:ready")
