"""KeePass 2's XML, and real KeePassXC."""

from base64 import b64encode
from xml.sax.saxutils import escape

from harness import WITH_PASSWORD
from imports import with_file_password
from services import Service

FILE_PASSWORD = "seven plain words guard this file well"


def entry(strings, files=None, hidden=(), more=""):
    def protection(key):
        return ' ProtectInMemory="True"' if key in hidden else ""

    parts = [
        f"<String><Key>{key}</Key><Value{protection(key)}>{escape(value)}</Value></String>"
        for key, value in strings.items()
    ] + [
        f"<Binary><Key>{name}</Key><Value>{b64encode(content).decode()}</Value></Binary>"
        for name, content in (files or {}).items()
    ]
    return f"<Entry>{''.join(parts)}{more}</Entry>"


def database(*entries, generator="KeePassXC"):
    meta = f"<Meta><Generator>{generator}</Generator></Meta>"
    return f"<KeePassFile>{meta}<Root><Group>{''.join(entries)}</Group></Root></KeePassFile>"


def export_database(device):
    """Writes out.kdbx, and returns the options with which to import it."""
    password = with_file_password(device, FILE_PASSWORD)
    device("export", "--format=kdbx", "-o", "out.kdbx", WITH_PASSWORD, *password)
    return "out.kdbx", *password


def keepassxc(device, command, *arguments):
    """Runs it on out.kdbx."""
    line = ["keepassxc-cli", command, "-q", "out.kdbx", *arguments]
    return device.run(*line, input=FILE_PASSWORD + "\n")


class KeePassXCAgent(Service):
    """OpenSSH's agent, once KeePassXC has opened a database and given it so many keys."""

    def __init__(self, path, count):
        super().__init__()
        self.path, self.count = path, count

    def start(self):
        socket = self.folder / "agent"
        self.env = {"SSH_AUTH_SOCK": str(socket), "QT_QPA_PLATFORM": "offscreen", "LANG": "C.UTF-8"}
        self.daemon("ssh-agent", "-D", "-a", socket, until=socket.exists)
        (settings := self.folder / "settings.ini").write_text(
            "[General]\nSingleInstance=false\nUpdateCheckMessageShown=true\n"
            "[GUI]\nCheckForUpdates=false\n[SSHAgent]\nEnabled=true\n"
        )
        process = self.daemon(
            *("keepassxc", "--config", settings, "--pw-stdin", self.path),
            input=f"{FILE_PASSWORD}\n".encode(),
            until=lambda: self.run("ssh-add", "-l", check=False).count("SHA256:") == self.count,
        )
        self.callback(process.kill)
