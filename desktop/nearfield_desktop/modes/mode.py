"""What the window needs to know about a mode."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from nearfield.messages import Message
from nearfield.scene.settings import Pane
from nearfield_desktop.render.frame import Drawing
from nearfield_desktop.state.workspace import Workspace


@dataclass(frozen=True)
class Mode:
    title: Message
    drawing: Drawing
    controls: Callable[[Workspace], QWidget]
    result: Callable[[Workspace], QWidget]  # the small one, under the controls
    main_settings: Callable[[Pane], list[Message]]  # their names, to tell compared halves apart
    aid: Callable[[Workspace], QWidget] | None = None  # heads the Summary when it is asked for
