"""Compiles a program once, and forks once for each case. exec/supervisor/host.rs has the protocol.

A forked child must start and end as `python program.py` would, at a fraction of the cost.
"""

# Running a program and catching whatever it raises is the whole job.
# ruff: noqa: S102, BLE001

import atexit
import builtins
import gc
import os
import sys

COMMANDS = 198
REPORTS = 199

# Importing these has no effect that a program could see, and takes longer than solving a puzzle.
PRELOADED = {
    "array", "bisect", "collections", "copy", "dataclasses", "enum", "functools", "heapq", "io", "itertools", "math",
    "operator", "pprint", "queue", "re", "string", "threading", "typing",
}  # fmt: skip

PROBE = """
def depth():
    try:
        return 1 + depth()
    except RecursionError:
        return 0
room = depth()
"""


def report(*fields: int) -> None:
    os.write(REPORTS, b"".join([field.to_bytes(8, sys.byteorder) for field in fields]))


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def serve() -> None:
    """Returns in each child, and never in the host."""
    report(0, 0, 0, 0)
    while os.read(COMMANDS, 1):
        child = os.fork()
        if child == 0:
            os.close(COMMANDS)
            os.close(REPORTS)
            return
        _, status, usage = os.wait4(child, 0)
        report(status, int((usage.ru_utime + usage.ru_stime) * 1e9), usage.ru_maxrss, has_children())
    os._exit(0)


def hide_frames(count: int) -> None:
    """Gives the program back the room for recursion that our own frames take."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    set_limit(get_limit() + count)
    vars(sys)["getrecursionlimit"] = lambda: get_limit() - count
    vars(sys)["setrecursionlimit"] = lambda limit: set_limit(limit + count if 0 < limit < 2**31 - count else limit)


def depth() -> int:
    try:
        return 1 + depth()
    except RecursionError:
        return 0


def flush() -> bool:
    try:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__):
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
    except (OSError, ValueError, AttributeError):
        return False
    return True


def finish(status: int) -> None:
    """The steps of the interpreter's shutdown that can produce output."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flushed = flush()
    # Closes files such as an `open(1, "w")` that was never flushed.
    vars(program).clear()
    gc.collect()
    flush()
    os._exit(status if flushed else 120)


sys.argv = sys.argv[1:]
with open(sys.argv[0], "rb") as source:
    code = compile(source.read(), sys.argv[0], "exec", dont_inherit=True)
for name in PRELOADED.intersection(code.co_names):
    __import__(name)

probed: "dict[str, int]" = {}
exec(PROBE, probed)
hide_frames(depth() - probed["room"])

# Held, so that our own globals outlive the swap.
host = sys.modules["__main__"]
program = sys.modules["__main__"] = type(sys)("__main__")
vars(program).update(__file__=sys.argv[0], __builtins__=builtins, __annotations__={})

# Keeps the collector in each child from touching, and so copying, the host's pages.
gc.collect()
if hasattr(gc, "freeze"):
    gc.freeze()
serve()

exit_status = 0
try:
    exec(code, vars(program))
except SystemExit as request:
    exit_status = request.code & 255 if isinstance(request.code, int) else int(request.code is not None)
except BaseException as error:
    # A plain spawn follows every failure and prints the traceback. The name is enough to tell the verdict.
    print(type(error).__name__, file=sys.stderr)
    exit_status = 1
finish(exit_status)
