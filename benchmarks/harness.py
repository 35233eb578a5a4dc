"""Timing us and the peers on one input, checking the answers, and printing the ratios."""

import math
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple, TypeVar

Value = TypeVar("Value")

_MOST_RUNS = 15
_ENOUGH_SECONDS = 1.0
_INTERPRETER_SECONDS = 3.0  # on top of its patience, for a peer that must import before it starts


class WrongAnswerError(Exception):
    """Two programs disagree."""


class Lap(NamedTuple):
    """One input, raced."""

    group: str
    input: str
    answer: str
    seconds: float
    peer: str
    peer_seconds: float
    peer_finished: bool = True  # if not, its time and the ratio are lower bounds

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds


def timed(work: Callable[[], Value], least_runs: int = 2) -> tuple[Value, float]:
    """Return the result of `work` and its best wall time, over enough runs for one to be warm."""
    times: list[float] = []
    while len(times) < least_runs or (len(times) < _MOST_RUNS and sum(times) < _ENOUGH_SECONDS):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return result, min(times)


class Process(NamedTuple):
    status: int
    printed: str
    seconds: float
    megabytes: int  # at its peak


# A child's peak memory starts at its parent's, so a small process stands between.
_METER = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL).returncode
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(status, time.perf_counter() - started, peak, file=sys.stderr)
"""


def metered(command: Sequence[str]) -> Process:
    """Run a command once, and measure its time and its memory (as Linux reports it)."""
    meter = subprocess.run(
        [sys.executable, "-S", "-c", _METER, *command],
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parent.parent)},
        capture_output=True,
        check=True,
        text=True,
    )
    status, seconds, kilobytes = meter.stderr.split()
    return Process(int(status), meter.stdout, float(seconds), int(kilobytes) >> 10)


@dataclass
class Bench:
    """The settings of a run, and its laps so far."""

    data: Path | None
    scratch: Path
    peers: Mapping[str, str]  # name to command line
    seed: int
    patience: float  # seconds after which a peer is stopped
    only: Sequence[str]
    laps: list[Lap] = field(default_factory=list)

    def wants(self, name: str) -> bool:
        return not self.only or any(part in name for part in self.only)

    def files(self, pattern: str) -> list[Path]:
        """The reference files that match, such as "tables/iris.*"; none without `--data`."""
        return sorted(self.data.glob(pattern)) if self.data else []

    def peers_among(self, known: Sequence[str], writing: bool = False) -> list[str]:
        """Name the absent peers, and return those to race.

        A peer that no job knows is the user's own, and joins each race of its kind.
        """
        if absent := [name for name in known if name not in self.peers]:
            print(f"absent peers: {', '.join(absent)}")
        own = [
            name
            for name, command in self.peers.items()
            if name not in KNOWN_PEERS and ("{output}" in command) == writing
        ]
        return [*own, *(name for name in known if name in self.peers)]

    def race(
        self,
        group: str,
        path: Path,
        ours: Callable[[], int],
        peers: Iterable[str],
        check: Callable[[str, str], None] | None = None,
    ) -> None:
        """Time `ours`, which returns a count, against the fastest of `peers` on `path`.

        A peer must print that count, or pass `check(peer, what it printed)`.
        """
        count, seconds = timed(ours)
        best = Lap(group, path.name, f"{count:,}", seconds, "none", math.nan, False)
        for peer in peers:
            patience = 1.1 * best.peer_seconds + 0.05 if best.peer_finished else self.patience
            start_up = _INTERPRETER_SECONDS if "python" in self.peers[peer] else 0
            try:
                printed, peer_seconds = self._time_peer(peer, path, patience + start_up)
            except subprocess.CalledProcessError:
                continue  # not an input that this peer takes
            except subprocess.TimeoutExpired:
                if not best.peer_finished:
                    best = best._replace(peer=peer, peer_seconds=patience)
                continue
            if check:
                check(peer, printed)
            elif str(count) not in re.findall(r"\d+", printed):
                raise WrongAnswerError(f"{path.name}: {peer} did not print our count, {count}")
            if not best.peer_finished or peer_seconds < best.peer_seconds:
                best = best._replace(peer=peer, peer_seconds=peer_seconds, peer_finished=True)
        self.record(best)

    def record(self, lap: Lap) -> None:
        self.laps.append(lap)
        bound = "" if lap.peer_finished else ">"
        against = f"{lap.peer:<11} {bound:1}{lap.peer_seconds:9.4f} s  {bound:1}{lap.ratio:7.2f}x"
        ours = f"{lap.input:<30} {lap.answer:>13} {lap.seconds:9.4f} s"
        print(ours if math.isnan(lap.ratio) else f"{ours}   {against}", flush=True)

    def summarize(self) -> None:
        for group in dict.fromkeys(lap.group for lap in self.laps):
            if laps := [lap for lap in self.laps if lap.group == group and lap.ratio > 0]:
                worst = min(laps, key=lambda lap: lap.ratio)
                print(
                    f"{group}: geometric mean {geometric_mean(lap.ratio for lap in laps):.2f}x "
                    f"over {len(laps)} inputs; least {worst.ratio:.2f}x, on {worst.input}"
                )

    @property
    def peer_output(self) -> Path:
        return self.scratch / "peer-output"

    def _time_peer(self, peer: str, path: Path, patience: float) -> tuple[str, float]:
        """Return what the peer printed, and its time without the start of a process.

        A peer that prints "seconds: 1.5" is taken at its word, so an interpreter can leave out
        its own start-up as we do.
        """
        command = [
            word.replace("{input}", str(path)).replace("{output}", str(self.peer_output))
            for word in shlex.split(self.peers[peer])
        ]
        printed, seconds = timed(lambda: _output_of(command, patience), least_runs=1)
        if own := re.search(r"^seconds: (\S+)$", printed, re.MULTILINE):
            return printed, float(own[1])
        start_up = timed(lambda: _output_of(["true"], patience))[1]
        return printed, max(seconds - start_up, seconds / 2)


def _output_of(command: list[str], patience: float) -> str:
    return subprocess.run(
        command, capture_output=True, check=True, text=True, timeout=patience
    ).stdout


ENUMERATORS = ("runc-fixed", "runc", "runc-opt", "shd-rs", "shd-mmcs", "htcbdd")
WRITERS = ("shd-write",)
KEY_FINDERS = ("hpivalid",)
DIAGRAMS = ("htcbdd",)
MINIMIZERS = ("uzl", "findminhs", "cp-sat", "hitman")
KNOWN_PEERS = (*ENUMERATORS, *WRITERS, *KEY_FINDERS, *MINIMIZERS, "jrip")
