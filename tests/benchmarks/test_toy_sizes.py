"""Every workload runs and gets the right answer at toy size. No time is judged here."""

import operator
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from tests.benchmarks import (
    clustering,
    computation,
    growth,
    labelling,
    modern_tables,
    real_speed,
    real_tables,
    window,
)
from tests.benchmarks.measuring import traced_peak
from tests.benchmarks.workload import Contest, Peer, Workload, toy_size


@pytest.mark.parametrize("name", computation.ROWS)
def test_our_answer_agrees_with_the_peers(name):
    with threadpool_limits(1):  # on a busy machine the peers' spinning threads take far longer
        outcome = computation.ROWS[name].run(toy=True)
    assert outcome.is_right, outcome.cells
    assert len(outcome.cells) == len(computation.COLUMNS)


@pytest.mark.parametrize("name", window.ROWS)
def test_the_window_can_be_measured(name):
    outcome = window.ROWS[name].run(toy=True)
    assert outcome.is_right and len(outcome.cells) == len(window.COLUMNS)


@pytest.mark.parametrize("name", modern_tables.ROWS)
def test_modern_tables(name):
    outcome = modern_tables.ROWS[name].run(toy=True)
    assert outcome.is_right and len(outcome.cells) == len(modern_tables.COLUMNS)


@pytest.mark.parametrize("name", real_tables.ROWS)
def test_a_real_table_is_answered_as_well_as_by_a_pipeline(reference_data, name):
    outcome = real_tables.ROWS[name].run(toy=True)
    assert outcome.is_right and len(outcome.cells) == len(real_tables.COLUMNS)


@pytest.mark.parametrize("name", labelling.ROWS)
def test_a_few_answers_label_a_real_table(reference_data, name):
    outcome = labelling.ROWS[name].run(toy=True)
    assert outcome.is_right and len(outcome.cells) == len(labelling.COLUMNS)


@pytest.mark.parametrize("name", growth.ROWS)
def test_a_job_is_right_as_it_grows(qapp, name):
    outcome = growth.ROWS[name].run(toy=True)
    assert outcome.is_right and len(outcome.cells) == len(growth.COLUMNS)


@pytest.mark.parametrize("name", real_speed.ROWS)
def test_k_means_on_a_real_table_agrees_with_the_peer(reference_data, name):
    with threadpool_limits(1):
        outcome = real_speed.ROWS[name].run(toy=True)
    if outcome.is_right is None:
        pytest.skip(outcome.cells[-1])
    assert outcome.is_right and len(outcome.cells) == len(real_speed.COLUMNS), outcome.cells


def test_a_wrong_answer_and_too_much_memory_are_reported():
    peer = Peer("the peer", lambda: 0, operator.eq)
    contest = Contest(lambda: np.ones(1000).sum(), [peer], memory_limit=10)
    outcome = Workload("Adding", lambda _: contest).run(toy=True)
    assert not outcome.is_right
    assert outcome.cells[-1] == "ANSWER DIFFERS from the peer; OVER THE MEMORY LIMIT"


def test_peak_memory_counts_what_is_freed_again():
    assert traced_peak(lambda: np.ones(1_000_000).sum()) >= 8_000_000


def test_a_stand_in_for_birch1_says_so(monkeypatch):
    monkeypatch.delenv("NEARFIELD_REFERENCE_DATA", raising=False)
    assert "stands in" in clustering.birch(toy_size).note


def test_the_command_prints_the_chosen_rows():
    command = [sys.executable, "-m", "tests.benchmarks", "--toy", "silh*"]
    printed = subprocess.check_output(command, cwd=Path(__file__).parents[2])
    assert b"| Exact silhouette" in printed
    assert b"k-means" not in printed
