"""Build the double-click app for this system in `dist`, and pack it as an archive."""

import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD, DIST = HERE.parents[1] / "build", HERE.parents[1] / "dist"
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)


def freeze() -> Path:
    """Return the app's folder."""
    options = [
        "--noconfirm",
        "--clean",
        "--log-level=WARN",
        "--workpath",
        BUILD,
        "--distpath",
        DIST,
    ]
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", *map(str, options), HERE / "nearfield.spec"],
        check=True,
    )
    if SYSTEM == "macos":
        return DIST / "Nearfield.app"  # signed by now, so nothing more may be put in it
    app = DIST / "Nearfield"
    (notices,) = app.glob("_internal/THIRD-PARTY-*")
    shutil.copy(notices, app)
    return app


def pack(app: Path) -> Path:
    stem = DIST / f"Nearfield-{version('nearfield')}-{SYSTEM}-{platform.machine().lower()}"
    if SYSTEM == "windows":
        return Path(shutil.make_archive(str(stem), "zip", DIST, app.name))
    archive = Path(f"{stem}.tar.gz")  # unlike a zip, it keeps links and the right to run
    subprocess.run(["tar", "-czf", archive, "-C", DIST, app.name], check=True)
    return archive


def main() -> None:
    app = freeze()
    archive = pack(app)
    unpacked = sum(file.lstat().st_size for file in app.rglob("*"))
    print(f"{archive}: {archive.stat().st_size / 1e6:.0f} MB, {unpacked / 1e6:.0f} MB unpacked")


if __name__ == "__main__":
    main()
