"""Collect only the Qt plugins that the window uses, and so none of the others' libraries."""

import re
from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

USED_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|wayland-generic|windows|cocoa|offscreen)\."
    r"|platforminputcontexts/lib(compose|ibus)"
    r"|platformthemes/libqxdgdesktopportal"
    r"|(imageformats|iconengines)/(lib)?q(svg|gif)"
    r"|wayland-decoration-client/"
    r"|wayland-shell-integration/libxdg-shell"
)

hiddenimports, found, datas = add_qt6_dependencies(__file__)
binaries = [
    (source, folder)
    for source, folder in found
    if "plugins" not in Path(folder).parts or USED_PLUGINS.search(Path(source).as_posix())
]
