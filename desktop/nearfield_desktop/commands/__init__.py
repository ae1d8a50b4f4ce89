"""The commands, a module for each menu."""

from nearfield_desktop.commands import edit, file, run, view

MENUS = (file.MENU, edit.MENU, view.MENU, run.MENU)
