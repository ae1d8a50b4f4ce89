import threading
from dataclasses import replace

from nearfield_desktop.commands import data


def test_the_other_reading_is_one_click(user, tmp_path):
    (tmp_path / "a.csv").write_text("a;b\n850;3\n1.050;4\n920;7\n990;2\n")
    user.open(tmp_path / "a.csv")
    assert user.dataset.numbers(0)[1] == 1050
    user.click("Read 1.050 as a fraction")
    assert user.dataset.numbers(0)[1] == 1.05
    assert not user.window.doubts.open


def test_a_preview_that_was_closed_is_not_offered_again(user, shop):
    go_on, origin = threading.Event(), user.workspace.origin
    user.workspace.origin = replace(origin, read=lambda **_: go_on.wait() and origin.read())
    user.window.commands.refresh()
    user.window.commands.action(data.HOW_IT_IS_READ).trigger()
    user.dialog().reject()
    user.workspace.cancel_work()
    go_on.set()
    user.wait()
    assert not user.notice.startswith("Cancelled")
