"""Keeps a command stoppable: the work runs in a thread, and the main thread watches the clock.

A time limit or a signal only ends the command's one `Deadline`, so that the work winds down and
hands over what it has. Work that cannot poll (the compiler, a blocked read) is abandoned.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import IO, Any, TypeVar

from roughlogic.cli.terminal import Terminal
from roughlogic.errors import StoppedError
from roughlogic.runtime import progress
from roughlogic.runtime.deadline import Deadline
from roughlogic.runtime.parallel import POLL_SECONDS, wait_for_any

Value = TypeVar("Value")

_GRACE = 0.4  # seconds past the deadline, for work that has nothing to hand over
_LONG_GRACE = 5.0  # for work that has; on a busy machine its result is worth the wait
_STALLED_POLLS = 10  # polls spent waiting for the reader of the output, after a signal

_unfinished: set[Future[Any]] = set()


def work_was_abandoned() -> bool:
    """Whether some thread is still in work that nobody waits for."""
    return bool(_unfinished or progress.compiles)


class Supervisor:
    """Entered by the main thread, for the length of one command."""

    def __init__(self, time_limit: float | None) -> None:
        self.deadline = Deadline(time_limit)
        self.terminal = Terminal()
        self.signal: int | None = None  # that stopped the command
        self.holds_results = False  # whether abandoning the work would lose a partial answer
        self._worker = ThreadPoolExecutor(1)
        self._overdue_since: float | None = None
        self._writing = False
        self._stuck = False  # the working thread is busy with work that was abandoned
        self._compiled = False  # whether some kernel was not in the cache

    @contextmanager
    def watching(self) -> Iterator[None]:
        ended = threading.Event()
        with ExitStack() as stack:
            stack.enter_context(progress.listening(self.terminal.listen))
            stack.enter_context(progress.listening(self._notice_compile))
            stack.callback(self.terminal.clear)
            for number in (signal.SIGINT, signal.SIGTERM):
                stack.callback(signal.signal, number, signal.signal(number, self._on_signal))
            stack.callback(self._worker.shutdown, wait=False)
            stack.callback(ended.set)
            threading.Thread(target=self._exit_if_stalled, args=[ended], daemon=True).start()
            yield
        if self._compiled and progress.compiles and self.signal is None:
            self._explain_lost_compile()

    def wait_for(self, job: Callable[[], Value]) -> Value:
        """Run `job` in the working thread. Raise `StoppedError` if it outstays the deadline."""
        if self._stuck:
            raise StoppedError
        self._overdue_since = None
        _unfinished.add(future := self._worker.submit(job))
        wait_for_any([future], self._watch)
        _unfinished.remove(future)
        return future.result()

    def write(self, stream: IO[bytes], data: bytes | memoryview) -> None:
        """Write all of `data` now. After a signal, a reader that stalls ends the process."""
        if stream.isatty():
            self.terminal.clear()
        else:
            self.terminal.draw()
        self._writing = True
        try:
            rest = memoryview(data)
            while rest:  # a signal may cut short a write to an unbuffered stream
                rest = rest[stream.write(rest) :]
            stream.flush()
        finally:
            self._writing = False

    def _watch(self) -> None:
        """Draw the progress, and give up on work that has outstayed the deadline."""
        self.terminal.draw()
        if self.deadline.expired:
            grace = _LONG_GRACE if self.holds_results and not progress.compiles else _GRACE
            self._overdue_since = self._overdue_since or time.monotonic()
            if time.monotonic() - self._overdue_since >= grace:
                self._stuck = True
                raise StoppedError

    def _notice_compile(self, report: progress.Progress) -> None:
        self._compiled |= report.phase == progress.COMPILING

    def _explain_lost_compile(self) -> None:
        from roughlogic.runtime import machine_code

        if machine_code.writable_folder():  # if not, the note on compiling has said what to do
            self.terminal.note(
                "note: the time limit ran out during a compile that is needed once. Run this "
                "without a limit, or compile everything now, in half a minute: "
                f"{sys.executable} -m roughlogic.cli.precompile"
            )

    def _on_signal(self, number: int, frame: object) -> None:
        self.signal = number
        self.deadline.cancel("by Ctrl-C" if number == signal.SIGINT else "by a signal")

    def _exit_if_stalled(self, ended: threading.Event) -> None:
        """End the process if, after a signal, a write stays blocked because nobody reads."""
        stalled = 0
        while not ended.wait(POLL_SECONDS):
            if self.signal is not None and self._writing:
                stalled += 1
                if stalled == _STALLED_POLLS:
                    os._exit(128 + self.signal)
