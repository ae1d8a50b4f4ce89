"""The commands, a module for each menu."""

from nearfield_desktop.commands import data, edit, file, run, view

MENUS = (file.MENU, edit.MENU, data.MENU, view.MENU, run.MENU)
