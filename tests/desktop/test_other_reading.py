def test_the_other_reading_is_one_click(user, tmp_path):
    (tmp_path / "a.csv").write_text("a;b\n850;3\n1.050;4\n920;7\n990;2\n")
    user.open(tmp_path / "a.csv")
    assert user.dataset.numbers(0)[1] == 1050
    user.click("Read 1.050 as a fraction")
    assert user.dataset.numbers(0)[1] == 1.05
    assert not user.window.doubts.open
