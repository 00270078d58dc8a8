"""The one thread that runs Kokkos, which must stay on the thread that started it.

The caller only waits. So any thread may call, and Python's own Ctrl-C reaches the main one.
"""

import atexit
import os
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TypeVar

from ._native import core

T = TypeVar("T")


class Job:
    """A call on its way to the worker, and the messages between the two threads."""

    def __init__(self, work: Callable[["Job"], Any]) -> None:
        self.work = work
        self.stop = core.StopToken()
        self.is_cancelled = False
        self.is_done = False
        self.result: Any = None
        self.error: BaseException | None = None
        self.to_caller: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self.to_worker: SimpleQueue[Job | None] = SimpleQueue()

    def perform(self) -> None:
        _running.append(self)
        try:
            if self.is_cancelled:
                raise RuntimeError("the call was cancelled")
            self.result = self.work(self)
        except BaseException as error:
            self.error = error
        _running.pop()
        self.is_done = True
        self.to_caller.put(None)

    def on_caller(self, callback: Callable[[], object]) -> None:
        """Has the caller's thread run the callback, and serves any calls that it makes."""
        if self.is_cancelled:
            return
        self.to_caller.put(callback)
        while (nested := self.to_worker.get()) is not None:
            nested.perform()

    def cancel(self) -> None:
        self.is_cancelled = True
        self.stop.request()
        self.to_worker.put(None)


_jobs: SimpleQueue[Job | None] = SimpleQueue()
_running: list[Job] = []
_local = threading.local()
_starting = threading.Lock()
_thread: threading.Thread | None = None
_refusal = ""
has_forked = False


def _serve() -> None:
    while (job := _jobs.get()) is not None:
        job.perform()
        del job  # Or its arrays would stay until the next call.


def call(work: Callable[[Job], T]) -> T:
    """Returns work(job). An exception in this thread, such as Ctrl-C, first stops the work."""
    global _thread
    if _refusal:
        raise RuntimeError(_refusal)
    with _starting:
        if _thread is None:
            _thread = threading.Thread(target=_serve, name="yoke", daemon=True)
            _thread.start()
    job = Job(work)
    outer = getattr(_local, "job", None)
    try:
        (_jobs if outer is None else outer.to_worker).put(job)
        _local.job = job
        while (callback := job.to_caller.get()) is not None:
            callback()
            job.to_worker.put(None)
    except BaseException:
        job.cancel()
        while job in _running and not job.is_done:
            job.to_caller.get()
        raise
    finally:
        _local.job = outer
    if job.error is not None:
        raise job.error
    result: T = job.result
    return result


@atexit.register
def _finish() -> None:
    """A daemon thread's run gets its checkpoint, and is over before Kokkos ends."""
    global _refusal
    _refusal = "the interpreter is shutting down"
    if _thread is None or not _thread.is_alive():
        return
    _jobs.put(None)
    while _thread.is_alive():
        for job in list(_running):
            job.cancel()
        _thread.join(0.05)


def _after_fork() -> None:
    global _refusal, has_forked
    has_forked = True
    if _thread is not None:
        _refusal = "yoke's threads did not survive a fork: start processes by 'spawn'"


os.register_at_fork(after_in_child=_after_fork)
