"""PyInstaller's recipe, the same on every system. `build.py` runs it."""

import re
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
import branding
import notices

HERE, WORK, VERSION = Path(SPECPATH), Path(workpath), version("nearfield")
ON_WINDOWS = sys.platform == "win32"

# Libraries name these as options or in their own tests.
UNUSED_MODULES = [
    *("_pytest", "faiss", "fastexcel", "hypothesis", "mypy", "pandas", "pytest", "scipy"),
    *("IPython", "matplotlib", "pyarrow", "pygments", "rich", "setuptools", "sklearn", "threadpoolctl"),
    *("duckdb", "_duckdb", "imagequant", "openpyxl", "openTSNE", "skimage"),
    *("lxml.html", "lxml.isoschematron", "lxml.objectify"),
    "_polars_runtime_32",  # the compatible runtime serves every processor
    *("curses", "readline", "sqlite3", "ssl", "tkinter"),
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool", "PIL._avif"),
    *("PIL._imagingft", "PIL._imagingtk"),
    *(f"PySide6.Qt{name}" for name in ("DBus", "Network", "PrintSupport", "Test", "UiTools")),
]
UNUSED_FILES = re.compile(
    r"qtawesome/fonts/(?!materialdesignicons6)"
    r"|PySide6/(Qt/)?translations/(?!qtbase_zh_CN)"
    r"|PySide6/opengl32sw"
)

analysis = Analysis(
    [str(HERE / "launch.py")],
    hiddenimports=collect_submodules("nearfield.kernels"),  # they are imported by name
    datas=[
        *collect_data_files("nearfield_resources", excludes=["manual"]),
        (str(HERE.parents[1] / "docs"), "nearfield_resources/manual"),
        *collect_data_files("nearfield", includes=["**/*.jinja"]),
        (str(WORK.parent / "kernels"), "nearfield/kernels/compiled"),
        *copy_metadata("nearfield"),
    ],
    hookspath=[str(HERE / "hooks")],
    excludes=UNUSED_MODULES,
    module_collection_mode={"nearfield.kernels": "pyz+py"},  # their source names their code
)
files = [
    entry
    for entry in analysis.binaries + analysis.datas
    # An editable install's record names the folder that it was built in.
    if not UNUSED_FILES.match(Path(entry[0]).as_posix())
    and not re.match(r"nearfield-.*dist-info.(?!METADATA)", entry[0])
]
sources = [Path(source) for _, source, kind in analysis.pure + files if kind != "SYMLINK"]
notices.write(WORK / notices.NAME, sources)
files.append((notices.NAME, str(WORK / notices.NAME), "DATA"))
icon = branding.draw_icon(WORK / "nearfield.png")
modules = PYZ(analysis.pure)

# On Windows a program is made either for a window or for a console, and only the second can print.
programs = [
    EXE(
        modules,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=name == "nearfield-cli",
        icon=str(icon.with_suffix(".ico")) if ON_WINDOWS else None,
        version=branding.windows_version(VERSION) if ON_WINDOWS else None,
    )
    for name in (["nearfield-cli", "nearfield"] if ON_WINDOWS else ["nearfield"])
]
folder = COLLECT(*programs, files, name="Nearfield")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Nearfield.app",
        icon=str(icon),
        version=VERSION,
        bundle_identifier=branding.IDENTIFIER,
        info_plist=branding.MACOS_PROPERTIES,
    )
