"""The installed package as a wheel again, so that a project's image runs the very same version."""

import base64
import hashlib
import importlib.metadata
import zipfile
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_WHEEL = "Wheel-Version: 1.0\nGenerator: iv4xrl\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def repack(folder: Path) -> bool:
    """False if the package was never installed, and so has no metadata."""
    try:
        installed = importlib.metadata.distribution("iv4xrl")
    except importlib.metadata.PackageNotFoundError:
        return False
    stem = f"iv4xrl-{installed.version}"
    contents = {
        path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes()
        for path in sorted(_PACKAGE.rglob("*"))
        if path.is_file() and path.suffix != ".pyc"
    }
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        contents[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    contents[f"{stem}.dist-info/WHEEL"] = _WHEEL.encode()
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in contents.items()]
    contents[record] = "".join([*rows, f"{record},,\n"]).encode()
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, data in contents.items():
            wheel.writestr(name, data)
    return True


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
