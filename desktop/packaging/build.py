"""Build the double-click app for this system in `dist`, and pack it for its users.

With --unpacked, stop at the app's folder.
"""

import platform
import shutil
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import installer
import precompile

HERE = Path(__file__).resolve().parent
BUILD, DIST = HERE.parents[1] / "build", HERE.parents[1] / "dist"
LARGEST_ON_LINUX = 600e6  # bytes, unpacked
HDIUTIL_ATTEMPTS = 5  # on GitHub's runners it sometimes fails with "Resource busy"


def freeze() -> Path:
    """Return the app's folder."""
    precompile.compile_levels(BUILD / "kernels")
    options = ["--noconfirm", "--clean", "--log-level=WARN"]
    options += [f"--workpath={BUILD}", f"--distpath={DIST}"]
    subprocess.check_call([sys.executable, "-m", "PyInstaller", *options, HERE / "nearfield.spec"])
    if sys.platform == "darwin":
        return DIST / "Nearfield.app"  # signed by now, so nothing more may be put in it
    app = DIST / "Nearfield"
    (notices,) = app.glob("_internal/THIRD-PARTY-*")
    shutil.copy(notices, app)
    if sys.platform == "linux":
        # These come with tens of megabytes for debuggers. Stripping breaks some other libraries.
        patterns = ("libpython*", "python3*/lib-dynload/*.so", "pyreadstat/*.so")
        libraries = [file for pattern in patterns for file in (app / "_internal").glob(pattern)]
        subprocess.check_call(["strip", "--strip-debug", *libraries])
    return app


def _named(system: str, ending: str) -> Path:
    return DIST / f"Nearfield-{version('nearfield')}-{system}-{platform.machine()}{ending}"


def archive(app: Path) -> Path:
    path = _named("linux", ".tar.gz")  # unlike a zip, it keeps links and the right to run
    subprocess.check_call(["tar", "-czf", path, "-C", DIST, app.name])
    return path


def disk_image(app: Path) -> Path:
    """It opens to show the app, beside the folder to drag it to."""
    path = _named("macos", ".dmg")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.check_call(["ditto", app, Path(folder, app.name)])
        Path(folder, "Applications").symlink_to("/Applications")
        options = ["-volname", "Nearfield", "-srcfolder", folder, "-format", "UDZO", "-ov"]
        for attempt in range(HDIUTIL_ATTEMPTS):
            time.sleep(5 * attempt)
            if subprocess.call(["hdiutil", "create", *options, path]) == 0:
                return path
    sys.exit("hdiutil could not make the disk image.")


def pack(app: Path) -> Path:
    if sys.platform == "win32":
        return installer.make()
    return disk_image(app) if sys.platform == "darwin" else archive(app)


def main() -> None:
    app = freeze()
    unpacked = sum(file.lstat().st_size for file in app.rglob("*"))
    print(f"{app}: {unpacked / 1e6:.0f} MB")
    if sys.platform == "linux" and unpacked > LARGEST_ON_LINUX:
        sys.exit(f"That is over {LARGEST_ON_LINUX / 1e6:.0f} MB. Leave more out in nearfield.spec.")
    if "--unpacked" not in sys.argv:
        packed = pack(app)
        print(f"{packed}: {packed.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
