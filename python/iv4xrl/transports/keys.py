"""Key files for ZeroMQ CURVE: lines of `name = "40 characters of Z85"`."""

import os
import re
from pathlib import Path
from typing import Any

import zmq

from iv4xrl import files
from iv4xrl.errors import BridgeError

_ENTRY = re.compile(r'(\w+-key)\s*=\s*"([0-9a-zA-Z.\-:+=^!/*?&<>()\[\]{}@%$#]{40})"\s*(#.*)?')


class Keys:
    """Each file holds a `public-key` and a `secret-key`. A server's adds a `client-key` for each
    client that it admits, and a client's the `server-key` that it trusts."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = path
        self._keys: dict[str, list[bytes]] = {}
        try:
            text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
        except OSError as error:
            raise BridgeError(f"cannot read the key file: {error}") from None
        for number, line in enumerate(map(str.strip, text.splitlines()), 1):
            if entry := _ENTRY.fullmatch(line):
                self._keys.setdefault(entry[1], []).append(entry[2].encode())
            elif line and not line.startswith("#"):
                # The line itself may hold a secret.
                raise BridgeError(
                    f'{path}, line {number}: expected name-key = "40 characters", in UTF-8'
                )

    def all(self, name: str) -> list[bytes]:
        """The keys under a name, in Z85; there is at least one."""
        if name not in self._keys:
            raise BridgeError(
                f"{self.path} has no {name}; a server needs server.key from `iv4xrl keygen`, "
                "and a client its own file"
            )
        return self._keys[name]

    def one(self, name: str) -> bytes:
        return self.all(name)[0]

    def client_options(self) -> dict[Any, bytes]:
        return {
            zmq.CURVE_SERVERKEY: self.one("server-key"),
            zmq.CURVE_PUBLICKEY: self.one("public-key"),
            zmq.CURVE_SECRETKEY: self.one("secret-key"),
        }


def add_client(server_file: Path, client_file: Path) -> None:
    """Makes a client's file and admits it in the server's, which is made if it is missing."""
    if not server_file.exists():
        _create(server_file, "a server")
    server_key = Keys(server_file).one("public-key")
    client_key = _create(client_file, "a client", _entry("server-key", server_key) + "\n")
    admission = f"\n{_entry('client-key', client_key)}  # {client_file.stem}\n"
    try:
        files.replace(server_file, server_file.read_bytes() + admission.encode())
    except OSError:
        client_file.unlink()
        raise


def _create(path: Path, owner: str, extra: str = "") -> bytes:
    public, secret = zmq.curve_keypair()
    title = f"# The iv4xrl keys of {owner}. Keep this file secret."
    with files.replacing(path) as draft:
        draft.touch(0o600)
        entries = _entry("public-key", public), _entry("secret-key", secret)
        draft.write_text("\n".join([title, *entries, extra]), "utf-8")
    return public


def _entry(name: str, key: bytes) -> str:
    return f'{name} = "{key.decode()}"'
