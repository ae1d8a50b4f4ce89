"""One row of the table: the same work done by Nearfield and by its peers."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.benchmarks.measuring import best_time, traced_peak
from tests.benchmarks.report import duration, megabytes, ratio

COLUMNS = ["Work", "Nearfield", "Peers", "Ratio", "Reach", "Aim", "Peak memory", "Result"]


@dataclass(frozen=True)
class Peer:
    name: str
    run: Callable
    agrees: Callable  # given our answer and the peer's


@dataclass(frozen=True)
class Contest:
    """Calls on data that are already made. Each includes its own set-up, such as a tree."""

    ours: Callable
    peers: list[Peer]
    memory_limit: int | None = None
    note: str = ""
    peak_memory: Callable = traced_peak


@dataclass(frozen=True)
class Outcome:
    cells: list[str]
    is_right: bool | None  # None where nothing could be run


@dataclass(frozen=True)
class Workload:
    title: str
    contest: Callable[[Callable], Contest]  # given a function that scales a count of rows
    reach: float | None = None  # the fastest peer's time over ours
    aim: float | None = None

    def run(self, toy):
        contest = self.contest(toy_size)
        if not toy:
            for warm_up in (contest.ours, *(peer.run for peer in contest.peers)):
                warm_up()
            contest = self.contest(int)
        memory = contest.peak_memory(contest.ours)
        seconds, answer = best_time(contest.ours, toy)
        times, differing = {}, []
        for peer in contest.peers:
            times[peer.name], theirs = best_time(peer.run, toy)
            if not peer.agrees(answer, theirs):
                differing.append(peer.name)
        gain, limit = min(times.values()) / seconds, contest.memory_limit
        verdicts = [
            *(f"ANSWER DIFFERS from {name}" for name in differing),
            *(["OVER THE MEMORY LIMIT"] if limit and memory > limit else []),
        ]
        cells = [
            f"{self.title} {contest.note}".strip(),
            duration(seconds),
            "; ".join(f"{name} {duration(times[name])}" for name in sorted(times, key=times.get)),
            *map(ratio, (gain, self.reach, self.aim)),
            megabytes(memory) + (f" of {megabytes(limit)}" if limit else ""),
            "; ".join(verdicts) or self._verdict(gain),
        ]
        return Outcome(cells, is_right=not differing)

    def _verdict(self, gain):
        if self.reach is None:
            return "no target"
        if gain < self.reach:
            return "SHORT"
        return "aim met" if self.aim and gain >= self.aim else "reached"


def toy_size(rows):
    return min(rows, max(rows // 500, 400))
