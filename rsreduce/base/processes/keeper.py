"""The two processes at the far end of a `Worker`: the keeper, and the worker that it starts."""

import gc
import importlib
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from multiprocessing.connection import Connection
from typing import IO, Any, NamedTuple

import psutil

TICK_SECONDS = 0.25


class Kind(Enum):
    NOTE = auto()  # from the running call
    TICK = auto()  # the call goes on
    RETURNED = auto()
    RAISED = auto()
    DIED = auto()  # its content is the exit code
    OVERRAN = auto()


class Message(NamedTuple):
    """What a call sends back. Its content stays pickled on the way, so that a keeper loads none of it."""

    kind: Kind
    content: Any = None
    seconds_allowed: float | None = None


def send(stream: IO[bytes], value: Any) -> None:
    pickle.dump(value, stream)
    stream.flush()


def kill_family(pid: int) -> None:
    """End a process and all that it has started, itself last."""
    with suppress(psutil.Error):
        head = psutil.Process(pid)
        for process in [*head.children(recursive=True), head]:
            with suppress(psutil.Error):
                process.kill()


def kill_group(keeper: int) -> None:
    """End a keeper's family. Its process group also holds those whose parents have died."""
    if sys.platform == "win32":
        kill_family(keeper)
        return
    with suppress(psutil.Error):
        for child in psutil.Process(keeper).children():
            kill_family(child.pid)
    with suppress(OSError):
        os.killpg(keeper, signal.SIGKILL)


def keep(preload: Sequence[str], start_method: str) -> None:
    """The keeper's life: pass each call from standard input to a worker, until the caller is gone."""
    calls, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever a call prints goes to standard error
    try:
        inherited = []
        if start_method == "fork":  # a forked worker starts at once, with these already imported
            inherited = [calls.fileno(), replies.fileno()]
            _import_all(preload)
        while True:
            _keep_one_worker(multiprocessing.get_context(start_method), (preload, inherited), calls, replies)
    except (EOFError, OSError, pickle.UnpicklingError):
        pass  # the caller has gone
    except Exception:
        traceback.print_exc()
    finally:
        kill_group(os.getpid())


def _import_all(modules: Sequence[str]) -> None:
    for module in modules:
        with suppress(ImportError):  # the call that needs it raises the error again, to the caller
            importlib.import_module(module)
    gc.freeze()  # modules live to the end, so collections need not go through them


def _keep_one_worker(context: Any, arguments: tuple[Any, ...], calls: IO[bytes], replies: IO[bytes]) -> None:
    near_end, far_end = context.Pipe()
    worker = context.Process(target=_work, args=(far_end, near_end, *arguments))
    worker.start()
    far_end.close()
    with near_end:
        while True:
            last = _relay(pickle.load(calls), worker, near_end, replies)
            if last.kind in (Kind.DIED, Kind.OVERRAN):
                break
            send(replies, last)
    if worker.is_alive():
        kill_family(worker.pid)
    worker.join()
    send(replies, last._replace(content=worker.exitcode))


def _relay(call: bytes, worker: Any, connection: Connection, replies: IO[bytes]) -> Message:
    """Pass on a call and its notes, and give the message that ends it."""
    deadline = None
    with suppress(OSError):  # a dead worker is noticed below
        connection.send_bytes(call)
    while True:
        try:
            message = connection.recv() if connection.poll(TICK_SECONDS) else None
        except (EOFError, OSError):
            worker.join(TICK_SECONDS)  # the pipe closes just before the exit code is there
            return Message(Kind.DIED)
        if message is None and not worker.is_alive() and not connection.poll():
            return Message(Kind.DIED)
        if message and message.kind is not Kind.NOTE:
            return message
        if deadline is not None and time.monotonic() > deadline:
            return Message(Kind.OVERRAN)
        if message:
            deadline = None if message.seconds_allowed is None else time.monotonic() + message.seconds_allowed
        send(replies, message or Message(Kind.TICK))


_to_keeper: Connection
_sending = threading.Lock()


def send_note(note: Any, seconds_allowed: float | None = None) -> None:
    """From inside a call, tell the caller something. The worker is ended if it then stays silent for too long."""
    with _sending:
        _to_keeper.send(Message(Kind.NOTE, pickle.dumps(note), seconds_allowed))


def _work(connection: Connection, keepers_end: Connection, preload: Sequence[str], inherited: list[int]) -> None:
    """The worker's life. It lets go of the keeper's pipes, or nobody would notice that the keeper had died."""
    global _to_keeper
    _to_keeper = connection
    keepers_end.close()
    for descriptor in inherited:
        os.close(descriptor)
    _import_all(preload)
    with suppress(EOFError, OSError):
        while True:
            reply = _answer(connection.recv_bytes())
            sys.stdout.flush()
            connection.send(reply)


def _answer(call: bytes) -> Message:
    try:
        function, arguments = pickle.loads(call)
        return Message(Kind.RETURNED, pickle.dumps(function(*arguments)))
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return Message(Kind.RAISED, pickle.dumps(error))
