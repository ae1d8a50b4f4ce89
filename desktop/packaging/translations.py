"""Bring the translation files up to date with the source, and compile them.

Run it after changing any text, fill in what it lists in the `.ts` file (Qt Linguist opens it),
and run it again. Qt's `lupdate` is not used, since it cannot see the library's messages.
"""

import ast
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from nearfield.scene.lessons import lessons
from nearfield_resources import FOLDER

ROOT = Path(__file__).resolve().parents[2]
TAKE_A_TEMPLATE = {"Message", "InputError", "tr"}


def template_arguments() -> Iterator[tuple[Path, ast.expr]]:
    """Yield the first argument of every call in the source that takes a template."""
    for path in sorted(
        [*ROOT.glob("core/**/*.py"), *ROOT.glob("desktop/nearfield_desktop/**/*.py")]
    ):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if (
                isinstance(node, ast.Call)
                and node.args
                and ast.unparse(node.func) in TAKE_A_TEMPLATE
            ):
                yield path, node.args[0]


def source_texts() -> list[str]:
    in_code = (
        str(node.value) for _, node in template_arguments() if isinstance(node, ast.Constant)
    )
    in_lessons = (text for lesson in lessons().values() for text in lesson.texts())
    return list(dict.fromkeys([*in_code, *in_lessons]))


def read_translations(path: Path) -> dict[str, str]:
    messages = ElementTree.parse(path).iter("message")
    return {each.findtext("source", ""): each.findtext("translation", "") for each in messages}


def update(path: Path) -> list[str]:
    """Rewrite a `.ts` file with just today's texts, and return those that it lacks."""
    known, texts = read_translations(path), source_texts()
    root = ElementTree.Element("TS", version="2.1", language=path.stem.removeprefix("nearfield_"))
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = "nearfield"
    for text in texts:
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = text
        state = {} if known.get(text) else {"type": "unfinished"}
        ElementTree.SubElement(message, "translation", state).text = known.get(text)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, "utf-8", xml_declaration=True)
    return [text for text in texts if not known.get(text)]


def main() -> None:
    for path in (FOLDER / "translations").glob("*.ts"):
        for text in update(path):
            print(f"{path.name} lacks: {text}")
        subprocess.check_call([Path(sys.executable).with_name("pyside6-lrelease"), "-silent", path])


if __name__ == "__main__":
    main()
