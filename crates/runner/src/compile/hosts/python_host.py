"""Compiles a program once, and runs it for each case. exec/supervisor/host.rs has the protocol.

The arguments are its main file and its own modules, which each case imports anew.

A program that can change nothing outside its own globals runs in this process, with fresh globals and streams. Any other
is forked. Either way it must start and end as `python program.py` would, at a fraction of the cost.
"""

# Running a program and catching whatever it raises is the whole job.
# ruff: noqa: S102, BLE001

import atexit
import builtins
import gc
import io
import os
import sys
import time
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO

COMMANDS = 198
REPORTS = 199
WAITING, SPENT, UNSUITED, GOING_ON = range(4)
BATCH_NANOSECONDS = 20_000_000
LOOP_SECONDS = int(os.environ.pop("PIPEFUZZ_LOOP_MICROSECONDS", "0")) / 1e6

# These keep nothing from one case to the next, and importing them takes longer than solving a puzzle.
STATELESS = {
    "__future__", "array", "bisect", "collections", "copy", "dataclasses", "enum", "functools", "heapq", "io",
    "itertools", "math", "operator", "pprint", "queue", "re", "string", "sys", "typing",
}  # fmt: skip
# These reach what the bytecode does not show, or run at a time that depends on the collector.
INDIRECT = {
    "__builtins__", "__del__", "__import__", "attrgetter", "breakpoint", "delattr", "eval", "exec", "getattr", "help",
    "locals", "methodcaller", "setattr", "update_wrapper", "vars",
}  # fmt: skip
STREAMS = {"stdin", "stdout", "stderr", "__stdin__", "__stdout__", "__stderr__"}
HARMLESS = STREAMS | {"exit", "maxsize", "getrecursionlimit", "setrecursionlimit", "__init__", "__name__"}

PROBE = """
def depth():
    try:
        return 1 + depth()
    except RecursionError:
        return 0
room = depth()
"""


def report(*fields: int) -> bytes:
    return b"".join([field.to_bytes(8, sys.byteorder) for field in fields])


def read_command(size: int) -> bytes:
    data = b""
    while len(data) < size:
        data += os.read(COMMANDS, size - len(data)) or os._exit(0)
    return data


def wait_for_batch(reports: bytes) -> "list[bytes]":
    """Returns the inputs that follow the one in standard input."""
    os.write(REPORTS, reports)
    return read_command(int.from_bytes(read_command(8), sys.byteorder)).split(b"\0")[:-1]


def can_run_in_place() -> bool:
    import dis

    steps = [step for body in bodies for step in dis.get_instructions(body) if step.opname != "EXTENDED_ARG"]

    def named(*operations: str) -> "set[str]":
        return {step.argval for step in steps if step.opname in operations}

    # A relative import may have no name, and one from a package has only its last parts.
    own_parts = {part for name in own_modules for part in name.split(".")}
    imports = {name for name in named("IMPORT_NAME") if name and name.split(".")[0] not in own_parts}
    if own_parts & set(sys.modules) or own_parts & getattr(sys, "stdlib_module_names", own_parts):
        return False
    if not imports <= STATELESS or names & INDIRECT or "PyPy" in sys.version:
        return False
    for name in imports:
        __import__(name)
    pairs = [(steps[index - 1], step) for index, step in enumerate(steps)]
    own = {step.argval for last, step in pairs if step.opname == "STORE_ATTR" and last.argval == "self"}
    taken = named("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM") - HARMLESS - own
    if any(last.argval == "sys" and "IMPORT_STAR" in step.opname + step.argrepr for last, step in pairs):
        taken |= names - HARMLESS
    shared = (set(sys.modules) - STATELESS) | set(vars(sys))
    reaches_out = any(name.startswith("_") or name in shared for name in taken)
    return not reaches_out and named("STORE_ATTR", "DELETE_ATTR") <= own | STREAMS


def depth() -> int:
    try:
        return 1 + depth()
    except RecursionError:
        return 0


def hide_frames() -> None:
    """Gives the program back the room for recursion that `exec` and three frames of ours take."""
    probed: dict[str, int] = {}
    exec(PROBE, probed)
    count = depth() - probed["room"] + 2
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    set_limit(get_limit() + count)
    vars(sys)["getrecursionlimit"] = lambda: get_limit() - count
    vars(sys)["setrecursionlimit"] = lambda limit: set_limit(limit + count if 0 < limit < 2**31 - count else limit)


def flush_stream(stream: "io.IOBase | TextIO | None") -> bool:
    try:
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()
    except (OSError, ValueError, AttributeError):
        return False
    return True


def flush() -> bool:
    flushed = flush_stream(sys.stdout) and flush_stream(sys.stderr)
    # The program may have taken this one's buffer for a stream of its own, which is no error.
    flush_stream(sys.__stdout__)
    return flushed


def compiled(path: str) -> CodeType:
    with open(path, "rb") as source:
        return compile(source.read(), path, "exec", dont_inherit=True)


def module_name(path: str) -> str:
    parts = os.path.relpath(path, os.path.dirname(sys.argv[0]))[: -len(".py")].split(os.sep)
    return ".".join(parts[:-1] if parts[-1] == "__init__" else parts)


class OwnModules:
    """Imports the program's modules from code that was compiled once."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name not in own_modules:
            return None
        file = own_modules[name].co_filename
        spec = ModuleSpec(name, self, origin=file)  # type: ignore[arg-type]
        if file.endswith("__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(file)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = own_modules[module.__name__].co_filename
        exec(own_modules[module.__name__], vars(module))


def forget_own_modules(is_forked: bool) -> None:
    for name in own_names:
        module = sys.modules.pop(name, None)
        if module is not None:
            if is_forked:
                finalize_in_order(vars(module))
            vars(module).clear()


def finalize_in_order(variables: "dict[str, object]") -> None:
    """Calls each `__del__` while the other globals still exist, as the interpreter's last collection does."""
    if "__del__" in names:
        for name in [name for name, value in variables.items() if hasattr(type(value), "__del__")]:
            del variables[name]


def exit_status(code: object) -> int:
    if not isinstance(code, int):
        return int(code is not None)
    return code & 255 if -(2**63) <= code < 2**63 else 255


def set_timer(seconds: float) -> None:
    """After that much CPU time SIGPROF ends a child, or calls `stop_loop` in place."""
    if LOOP_SECONDS:
        signal.setitimer(signal.ITIMER_PROF, seconds)


def stop_loop(number: int, frame: object) -> None:
    stops.append(number)
    raise SystemExit(1)


def run(is_forked: bool) -> int:
    """Runs the program, and then the steps of the interpreter's shutdown that can produce output."""
    program = sys.modules["__main__"] = type(sys)("__main__")
    vars(program).update(__file__=sys.argv[0], __builtins__=builtins, __annotations__={})
    status = 0
    try:
        try:
            set_timer(LOOP_SECONDS)
            exec(code, vars(program))
        finally:
            set_timer(0)
    except SystemExit as request:
        status = exit_status(request.code)
    except BaseException as error:
        # A plain spawn follows every failure and prints the traceback. The name is enough to tell the verdict.
        os.write(2, f"{type(error).__name__}\n".encode())
        status = 1
    if is_forked:
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
    flushed = flush()
    if is_forked:
        # A stream of the program's own may print as it is freed, and needs its globals for that.
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        finalize_in_order(vars(program))
    # Closes files such as an `open(1, "w")` that was never flushed.
    vars(program).clear()
    forget_own_modules(is_forked)
    if is_forked or opens_files:
        gc.collect()
        flush()
    return status if flushed else 120


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def serve_by_forking() -> None:
    last = report(0, 0, 0, WAITING, 0)
    while True:
        wait_for_batch(last)
        child = os.fork()
        if child == 0:
            os.close(COMMANDS)
            os.close(REPORTS)
            os._exit(run(is_forked=True))
        _, status, usage = os.wait4(child, 0)
        nanoseconds = int((usage.ru_utime + usage.ru_stime) * 1e9)
        last = report(status, nanoseconds, usage.ru_maxrss, SPENT if has_children() else WAITING, 0)


def fresh_output(descriptor: int, errors: str) -> "io.TextIOWrapper":
    return io.TextIOWrapper(io.BufferedWriter(io.FileIO(descriptor, "w", False)), "utf-8", errors, "\n")


def serve_in_place() -> None:
    from resource import RUSAGE_SELF, getrusage
    from struct import Struct

    pack, system, limit = Struct("5q").pack, vars(sys), sys.getrecursionlimit()
    if LOOP_SECONDS:
        signal.signal(signal.SIGPROF, stop_loop)
    copies = [os.dup(descriptor) for descriptor in range(3)]
    # A program that opens files may leave some, and only the supervisor can clear them away.
    reports = [report(not opens_files, 0, 0, WAITING, 0)]
    while True:
        inputs, reports, spent = wait_for_batch(b"".join(reports))[::-1], [], 0
        while True:
            reader = io.TextIOWrapper(io.BufferedReader(io.FileIO(0, "r", False)), "utf-8", "surrogateescape", "\n")
            system["stdin"] = system["__stdin__"] = reader
            system["stdout"] = system["__stdout__"] = fresh_output(1, "surrogateescape")
            if names & {"stderr", "__stderr__"}:
                system["stderr"] = system["__stderr__"] = fresh_output(2, "backslashreplace")
            # Under a limit on CPU time, the clock of the whole process moves only once in a tick.
            began = time.thread_time_ns()
            status = run(is_forked=False)
            took = time.thread_time_ns() - began
            spent += took
            sys.setrecursionlimit(limit)
            if opens_files:
                for descriptor, copy in enumerate(copies):
                    os.dup2(copy, descriptor)
            wait_status = stops.pop() if stops else status << 8
            state = GOING_ON if inputs and wait_status == 0 and spent < BATCH_NANOSECONDS else WAITING
            peak = getrusage(RUSAGE_SELF).ru_maxrss
            reports.append(pack(wait_status, took, peak, state, os.lseek(1, 0, os.SEEK_END)))
            if state == WAITING:
                break
            os.ftruncate(0, os.pwrite(0, inputs.pop(), 0))
            os.lseek(0, 0, os.SEEK_SET)


module_files = sys.argv[2:]
sys.argv = sys.argv[1:2]
code = compiled(sys.argv[0])
own_modules = {module_name(path): compiled(path) for path in module_files}
# A package needs no file of its own.
own_names = {name.rsplit(".", count)[0] for name in own_modules for count in range(name.count(".") + 1)}
if own_names & (set(sys.modules) | STATELESS | {"dis", "resource", "signal", "struct", "threading"}):
    sys.exit("one of its modules has the name of one of Python's")
bodies = [code, *own_modules.values()]
for body in bodies:
    bodies.extend(constant for constant in body.co_consts if isinstance(constant, type(code)))
names = {name for body in bodies for name in body.co_names}
is_in_place = os.environ.pop("PIPEFUZZ_REUSE", None) is not None
if is_in_place and not can_run_in_place():
    sys.exit("it can change what outlasts its globals")
opens_files = bool(names & {"open", "FileIO", "open_code"})
for name in names & (STATELESS | {"threading"}):
    __import__(name)
if LOOP_SECONDS:
    import signal
stops: "list[int]" = []
hide_frames()
if own_modules:
    sys.path[0] = os.path.dirname(sys.argv[0])
    sys.meta_path.insert(0, OwnModules())

# Held, so that our own globals outlive the swap.
host = sys.modules["__main__"]

# Keeps the collector from going through the host's objects, which in a child would also copy their pages.
gc.collect()
if hasattr(gc, "freeze"):
    gc.freeze()
if is_in_place:
    serve_in_place()
serve_by_forking()
