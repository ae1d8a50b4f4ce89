"""Text for people, kept as a template and its arguments so that the window can translate it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

MOST_NAMED = 5
LONGEST_NAME = 30


@dataclass(frozen=True, init=False)
class Message:
    """A `str.format` template with named arguments, which may be messages themselves.

    Write the template as a literal: that is how it is found for translation.
    """

    template: str
    arguments: tuple[tuple[str, object], ...]

    def __init__(self, template: str, /, **arguments: object) -> None:
        object.__setattr__(self, "template", template)
        object.__setattr__(self, "arguments", tuple(arguments.items()))

    @classmethod
    def joined(cls, messages: Sequence["Message"], between: str = " ") -> "Message":
        """Put whole sentences one after another. Each is still translated by itself."""
        parts = {f"part{at}": message for at, message in enumerate(messages)}
        return cls(between.join(f"{{{name}}}" for name in parts), **parts)

    def render(self, translate: Callable[[str], str]) -> str:
        """Fill in the template as `translate` words it."""
        values = {
            name: value.render(translate) if isinstance(value, Message) else value
            for name, value in self.arguments
        }
        return translate(self.template).format(**values)

    def __str__(self) -> str:
        return self.render(str)


class InputError(ValueError):
    """A refusal. Its message names the cause and the way out."""

    def __init__(self, template: str | Message, /, **arguments: object) -> None:
        self.message = Message(template, **arguments) if isinstance(template, str) else template
        super().__init__(str(self.message))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message,)


def shortened(text: str, length: int = LONGEST_NAME) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _without_middle(text: str) -> str:
    third = LONGEST_NAME // 3
    return text if len(text) <= LONGEST_NAME else f"{text[:third]}…{text[1 - 2 * third :]}"


def listed(names: Sequence[str], most: int = MOST_NAMED) -> str | Message:
    shown = [shortened(name) for name in names[:most]]
    if len(set(shown)) < len(shown):  # a survey's questions often differ only at the end
        shown = [_without_middle(name) for name in names[:most]]
    first = ", ".join(shown)
    more = len(names) - most
    return Message("{names} and {n:,} more", names=first, n=more) if more > 0 else first
