import pandas as pd
import pytest

from nearfield_desktop.cli import main


@pytest.fixture
def source(tmp_path):
    path, kinds = tmp_path / "pets.csv", ("cat", "dog")
    rows = (f"{n + 1},{n % 2 * 10 + n / 50},{n % 7 / 4},{kinds[n % 2]}" for n in range(20))
    path.write_text("\n".join(["id,a,b,kind", *rows]))
    return path


@pytest.mark.parametrize(
    ("mode", "added"), [("kmeans", ["cluster"]), ("knn", ["predicted", "confidence"]), ("none", [])]
)
def test_an_export_adds_the_modes_columns(source, tmp_path, mode, added):
    out = tmp_path / "out.csv"
    assert main([str(source), "--mode", mode, "-k", "2", "--export", str(out)]) == 0
    exported = pd.read_csv(out)
    assert list(exported) == ["id", "a", "b", "kind", *added]
    assert exported.iloc[:, :4].equals(pd.read_csv(source))


def test_iris_is_not_clustered_on_its_id(reference_data, tmp_path):
    out = tmp_path / "out.csv"
    assert main([str(reference_data / "files" / "Iris.csv"), "-k", "3", "--export", str(out)]) == 0
    assert sorted(pd.read_csv(out).cluster.value_counts()) == [38, 50, 62]


@pytest.mark.parametrize(
    ("k", "target", "cause"), [("21", "out.csv", "distinct"), ("2", "pets.csv", "not overwritten")]
)
def test_a_refusal_is_one_line_and_status_2(source, tmp_path, capsys, k, target, cause):
    before = source.read_bytes()
    assert main([str(source), "-k", k, "--export", str(tmp_path / target)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert source.read_bytes() == before and not (tmp_path / "out.csv").exists()
