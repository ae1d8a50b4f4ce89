"""The commands, a module for each menu."""

from nearfield_desktop.commands import data, edit, file, help, lessons, run, view

MENUS = (file.MENU, edit.MENU, data.MENU, view.MENU, run.MENU, lessons.MENU, help.MENU)
