import pytest

from nearfield.parallel import (
    CHUNK_WORK,
    Cancelled,
    Control,
    controlled_by,
    map_chunks,
    map_evenly,
    map_items,
)


@pytest.mark.parametrize("n_jobs", [1, 2, 3])
def test_chunks_come_back_in_order_whatever_the_threads(n_jobs):
    assert map_chunks(lambda a, b: (a, b), 10, CHUNK_WORK / 4, n_jobs) == [(0, 4), (4, 8), (8, 10)]


@pytest.mark.parametrize("n_jobs", [1, 3])
def test_even_chunks_come_in_pairs_of_one_size(n_jobs):
    def sizes(count):
        return map_evenly(lambda a, b: b - a, count, CHUNK_WORK / 16, n_jobs)

    assert [*map(sizes, (16, 17, 33, 50))] == [[16], [9, 8], [9, 9, 9, 6], [13, 13, 13, 11]]


def test_a_task_may_use_the_pool():
    sums = map_items(lambda n: sum(map_items(abs, range(n), 8)), range(20), 8)
    assert sums == [sum(range(n)) for n in range(20)]


def test_cancelling_stops_between_chunks():
    control, ran = Control(), []

    def task(item):
        ran.append(item)
        control.cancelled.set()

    with controlled_by(control), pytest.raises(Cancelled):
        map_items(task, range(100), 2)
    assert len(ran) <= 2


def test_an_error_on_any_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        map_items(lambda item: 1 / (item - 50), range(100), 3)
