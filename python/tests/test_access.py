"""Who can get in."""

import contextlib
import os
import socket
import stat
import subprocess
import time
from pathlib import Path

import psutil
import pytest
import zmq

import iv4xrl
from iv4xrl.jvm.command import server_command
from iv4xrl.transports import lane
from iv4xrl.transports.keys import Keys, add_client
from iv4xrl.transports.zeromq import ZmqLink
from iv4xrl.wire import messages
from servers import HandStarted, keygen
from wire_client import WireClient, message


def port_of(pid):
    (listening,) = (c for c in psutil.Process(pid).net_connections() if c.status == "LISTEN")
    assert listening.laddr.ip.endswith("127.0.0.1")
    return listening.laddr.port


def test_a_launched_jvm_answers_only_its_launcher(closing, capfd):
    env = closing(iv4xrl.launch("SquareWorld"))
    port = port_of(env.server_pid)
    address = f"tcp://127.0.0.1:{port}"
    with pytest.raises(iv4xrl.BridgeError, match="refused the connection"):
        iv4xrl.connect(address)
    guess = {zmq.PLAIN_USERNAME: b"launcher", zmq.PLAIN_PASSWORD: b"0" * 32, zmq.RCVTIMEO: 500}
    with pytest.raises(zmq.Again):
        closing(WireClient(address, guess | {zmq.SNDTIMEO: 500})).ask(messages.LIST)
    # ZeroMQ's first protocol has no authentication: an empty identity, and then a frame.
    with socket.create_connection(("127.0.0.1", port), timeout=10) as old:
        old.sendall(b"\x01\x00\x11\x00" + message(messages.LIST))
        assert b"SquareWorld" not in read_until_closed(old)
    assert env.reset()[0].tolist() == [3, 3]
    secret = env._session._connection.jvm.secret.decode()
    jvm = psutil.Process(env.server_pid)
    assert secret not in repr((jvm.cmdline(), jvm.environ(), capfd.readouterr()))


def read_until_closed(connection):
    data = b""
    try:
        while chunk := connection.recv(4096):
            data += chunk
    except ConnectionResetError:
        pass
    return data


def test_the_lane_is_private_and_its_names_go_once_it_is_attached(server, closing):
    client = closing(WireClient(server.address))
    client.ask(messages.OPEN)
    _, directory = client.ask(messages.OFFER_LANE, {"token": bytes(16), "ring_always": False})
    assert stat.S_IMODE(os.stat(directory).st_mode) == 0o700
    assert stat.S_IMODE(os.stat(f"{directory}/memory").st_mode) == 0o600
    with socket.socket(socket.AF_UNIX) as doorbell:
        doorbell.connect(f"{directory}/doorbell")
        assert client.ask(messages.ATTACH_LANE, {"attach": True}) == (messages.VALUE, None)
        assert not os.path.exists(directory)


def test_neither_side_maps_a_file_of_the_others_choosing(server, closing, tmp_path):
    victim = tmp_path / "memory"
    victim.write_bytes(b"precious" * 100_000)
    client = closing(WireClient(server.address))
    client.ask(messages.OPEN)
    wish = {"token": bytes(16), "ring_always": False, "directory": str(tmp_path)}
    assert "unknown key 'directory'" in client.ask(messages.OFFER_LANE, wish)[1]["message"]
    with pytest.raises(PermissionError):
        lane.Lane(str(tmp_path), os.urandom(16), 24, 48, 1)
    assert victim.read_bytes() == b"precious" * 100_000


@pytest.mark.parametrize("host", ["0.0.0.0", "*"])
def test_an_open_address_without_keys_refuses_to_start_and_says_how(host):
    command = server_command([], [], [f"--address=tcp://{host}:*"])
    run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert run.returncode == 2
    assert "iv4xrl keygen" in run.stderr


@pytest.fixture(scope="module")
def locked(keys):
    with HandStarted(f"--keys={keys}/ours/server.key") as running:
        yield running


def test_keygen_keeps_secrets_private_and_overwrites_nothing(keys):
    files = {file: file.read_bytes() for file in (keys / "ours").iterdir()}
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
    assert "exists" in keygen(keys / "ours").stderr
    assert {file: file.read_bytes() for file in files} == files


@pytest.mark.parametrize("client", ["client", "second"])
def test_each_listed_key_is_admitted(locked, keys, transport, client):
    with iv4xrl.connect(
        locked.address, key=keys / "ours" / f"{client}.key", transport=transport
    ) as env:
        assert env.reset()[0].tolist() == [3, 3]


@pytest.mark.parametrize("key", [None, "unlisted.key", "theirs/client.key"])
def test_any_other_client_is_told_at_once(locked, keys, key):
    started = time.monotonic()
    with pytest.raises(iv4xrl.BridgeError, match="refused the connection"):
        iv4xrl.connect(locked.address, key=key and keys / key, timeout=60)
    assert time.monotonic() - started < 30


def test_key_files_survive_windows_and_a_broken_one_is_named_by_line(keys, tmp_path, closing):
    for name in ("server.key", "client.key"):
        text = Path(keys, "ours", name).read_text()
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    server = closing(HandStarted(f"--keys={tmp_path}/server.key"))
    closing(iv4xrl.connect(server.address, key=tmp_path / "client.key"))
    (tmp_path / "cut.key").write_text('# keys\npublic-key = "short"\n')
    with pytest.raises(iv4xrl.BridgeError, match=r"cut\.key, line 2"):
        iv4xrl.connect(server.address, key=tmp_path / "cut.key")
    with pytest.raises(iv4xrl.BridgeError, match="has no server-key"):
        iv4xrl.connect(server.address, key=tmp_path / "server.key")


@pytest.mark.parametrize("kind", ["environments", "policy"])
def test_a_change_to_the_key_file_needs_no_restart(kind, tmp_path, closing):
    listing = tmp_path / "server.key"
    add_client(listing, tmp_path / "first.key")
    if kind == "policy":
        server = iv4xrl.serve_policy(len, "tcp://127.0.0.1:*", keys=listing, background=True)
    else:
        server = HandStarted(f"--keys={listing}")
    closing(server)

    def admitted():
        for name in ("first", "second"):
            options = Keys(tmp_path / f"{name}.key").client_options()
            with contextlib.suppress(iv4xrl.BridgeError):
                ZmqLink(server.address, options, 30).close()
                yield name

    add_client(listing, tmp_path / "second.key")
    assert list(admitted()) == ["first", "second"]
    lines = listing.read_text().splitlines(keepends=True)
    listing.write_text("".join(line for line in lines if not line.endswith("# first\n")))
    assert list(admitted()) == ["second"]
    listing.write_text("broken")
    assert list(admitted()) == []
