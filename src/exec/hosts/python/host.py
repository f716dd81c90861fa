"""The warm host of Python programs, as hosts/protocol.md describes it.

Each run starts from the interpreter as it is once the program is compiled and its imports are
loaded: from a snapshot of it, or in a fork. A run skips the interpreter's teardown, which would
be most of its time, whenever that could not be seen from outside.
"""

from __future__ import annotations

import _ast
import _thread
import atexit
import builtins
import gc
import io
import os
import sys
from os import _exit
from time import process_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType
    from typing import Any, NoReturn

# The functions below keep the real built-ins, whatever the program does to them.
globals()["__builtins__"] = dict(vars(builtins))
HOST = sys.modules["__main__"]

REQUESTS, REPLIES, HANDOVER = 3, 4, 5
IS_CPYTHON = sys.implementation.name == "cpython"

# Importing these reads no input, prints nothing and keeps no hold on the standard streams.
LIBRARY_TEXT = """__future__ abc array base64 binascii bisect calendar cmath collections contextlib
copy csv dataclasses datetime decimal difflib enum fileinput fractions functools graphlib hashlib
heapq inspect itertools json keyword math mmap numbers operator pathlib pickle pprint queue random
re resource secrets signal statistics string struct textwrap threading time timeit traceback types
typing unicodedata warnings weakref zlib"""
LIBRARY = set(LIBRARY_TEXT.split())
# The same, but too large to load for an import that may never be reached.
PACKAGES = {"networkx", "numpy", "scipy", "sortedcontainers", "sympy"}

STREAMS = (io.TextIOWrapper, io.BufferedReader, io.FileIO)
GENERATOR = type(_ for _ in ())

DEPTH_PROBE = """
def descend(depth):
    try:
        return descend(depth + 1)
    except RecursionError:
        return depth
deepest = descend(0)
"""


def give_up(reason: str) -> NoReturn:
    os.write(REPLIES, f"unfit {reason}\n".encode())
    _exit(0)


def imports_in(block: list[Any], is_top: bool) -> Iterator[tuple[str, list[str], bool]]:
    """Each imported module, the names taken from it, and whether the import is at the top level."""
    for node in block:
        if isinstance(node, _ast.Import):
            yield from ((alias.name, [], is_top) for alias in node.names)
        elif isinstance(node, _ast.ImportFrom) and node.module and not node.level:
            yield node.module, [alias.name for alias in node.names], is_top
        for part in ("body", "orelse", "handlers", "finalbody"):
            yield from imports_in(getattr(node, part, []), False)


def load(path: str) -> tuple[CodeType, set[str]]:
    """Compiles the program, and imports what is safe. Also returns the packages that it names."""
    with open(path, "rb") as file:
        source = file.read()
    tree: Any = compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    named = set()
    for module, names, is_top in imports_in(tree.body, True):
        package = module.partition(".")[0]
        named.add(package)
        if package in LIBRARY or (is_top and package in PACKAGES):
            try:
                __import__(module, fromlist=names)
            except ImportError:
                continue  # Each run meets it again, where the program may expect it.
    if len(os.listdir("/proc/self/task")) > 1:
        give_up("a module that it imports starts threads, which a fork would lose")
    return compile(source, path, "exec", dont_inherit=True), named


def become_main(path: str) -> None:
    main = type(sys)("__main__")
    vars(main).update({name: None for name in vars(HOST) if name == "__cached__"})
    vars(main).update(__file__=path, __builtins__=builtins)
    main.__loader__ = type(HOST.__loader__)("__main__", path)  # type: ignore[call-arg]
    if sys.version_info < (3, 14):
        main.__annotations__ = {}
    sys.modules["__main__"] = main


def hide_frames(count: int) -> None:
    """Lets the program recurse exactly as deep as it could without the host's frames under it."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    shown = [get_limit()]

    def setrecursionlimit(limit: int) -> None:
        set_limit(limit + count if isinstance(limit, int) and 0 < limit < 1 << 30 else limit)
        shown[0] = limit

    setrecursionlimit(shown[0])
    vars(sys).update(setrecursionlimit=setrecursionlimit, getrecursionlimit=lambda: shown[0])


def take_pipes() -> list[int]:
    import _socket

    socket = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, HANDOVER)
    _, attached, _, _ = socket.recvmsg(1, _socket.CMSG_SPACE(8))
    socket.detach()
    return list(memoryview(attached[0][2]).cast("i"))


def take_arguments(request: bytes) -> list[str]:
    line, _, text = request.partition(b"\n")
    while len(text) < int(line.split()[2]):
        text += os.read(REQUESTS, 1 << 16) or _exit(0)
    return [os.fsdecode(argument) for argument in text.split(b"\0")[:-1]]


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def load_snapshots(library: str) -> Callable[[int], int]:
    """A function like `serve_forks` that runs from a snapshot."""
    if not IS_CPYTHON:
        give_up("only CPython runs from a snapshot")
    if not library:
        give_up("snapshots of Python need a C compiler, x86-64 and glibc")
    import ctypes

    serve_snapshots = ctypes.PyDLL(library).refute_serve
    serve_snapshots.argtypes = [ctypes.c_uint64]
    serve_snapshots.restype = ctypes.c_uint64
    return serve_snapshots


def serve_forks(start_micros: int) -> int:
    """Returns at the start of each run, with a new random number."""
    os.write(REPLIES, b"ready\n")
    while True:
        request = os.read(REQUESTS, 4096) or _exit(0)
        pipes = []
        if request != b"run 0 0\n":
            sys.argv[1:] = take_arguments(request)
            pipes = take_pipes() if request.startswith(b"talk") else []
        child = os.fork()
        for stream, pipe in enumerate(pipes):
            if child == 0:
                os.dup2(pipe, stream)
            os.close(pipe)
        if child == 0:
            os.closerange(REQUESTS, HANDOVER + 1)
            return int.from_bytes(os.urandom(8), "little")
        _, status, usage = os.wait4(child, 0)
        end = (b"signal", status & 0x7F) if status & 0x7F else (b"exit", status >> 8)
        cpu = start_micros + (usage.ru_utime + usage.ru_stime) * 1e6
        last = b" last" if has_children() else b""
        os.write(REPLIES, b"%s %d %d %d%s\n" % (*end, cpu, usage.ru_maxrss, last))
        del sys.argv[1:]


def acts_when_freed(thing: Any) -> bool:
    kind = type(thing)
    if kind in STREAMS:
        return not thing.closed and bool(thing.writable())
    if kind is GENERATOR:
        return thing.gi_frame is not None and thing.gi_code.co_name != "<genexpr>"
    return kind not in (io.BytesIO, io.StringIO)


def surroundings() -> tuple[object, ...]:
    """What the teardown acts on, beside the program's objects."""
    return sys.stdout, sys.stderr, len(sys.modules), atexit._ncallbacks(), _thread._count()


def leave_early(status: int, before: tuple[object, ...]) -> None:
    """Ends the process, unless the teardown has more to do than flush the standard streams."""
    try:
        if surroundings() != before:
            return
        # All that is older than the run is frozen, and so not listed.
        things = gc.get_objects()
        kinds = {kind for kind in set(map(type, things)) if hasattr(kind, "__del__")}
        if kinds and any(acts_when_freed(thing) for thing in things if type(thing) in kinds):
            return
        sys.stdout.flush()
        sys.stderr.flush()
    except (AttributeError, OSError, TypeError, ValueError):
        return
    _exit(status)


def execute(code: CodeType, namespace: dict[str, Any]) -> int:
    try:
        exec(code, namespace)  # noqa: S102
    except SystemExit as request:
        if request.code is None:
            return 0
        if isinstance(request.code, int) and 0 <= request.code < 256:
            return request.code
        raise
    except Exception as error:  # noqa: BLE001
        # A traceback would open the source. The one that is shown comes from a cold run.
        sys.tracebacklimit = 0
        sys.excepthook(type(error), error, error.__traceback__)
        return 1
    return 0


def reseed(seed: int) -> None:
    for name in ("random", "numpy.random"):
        if name in sys.modules:
            sys.modules[name].seed(seed if name == "random" else seed >> 32)


def prepare() -> tuple[Callable[[], int], CodeType, bool]:
    """Returns the way to start runs, the program, and whether its runs may skip the teardown."""
    # A cold run would pay for the start and the imports, so each run is charged for them.
    start_up = process_time()
    _, library, path = sys.argv
    del sys.argv[:2]
    serve = load_snapshots(library) if os.environ.pop("REFUTE_HOST", "") == "snapshot" else serve_forks
    if sys.path and sys.path[0] == os.path.dirname(os.path.realpath(__file__)):
        sys.path[0] = os.path.dirname(os.path.realpath(path))
    before_imports = process_time()
    code, named = load(path)
    start_micros = int((start_up + process_time() - before_imports) * 1e6)
    # Other threads have none of the host's frames, and must not be allowed more than their due.
    if IS_CPYTHON and not named & {"threading", "_thread", "concurrent"}:
        probed: dict[str, Any] = {}
        execute(compile(DEPTH_PROBE, "<probe>", "exec"), probed)
        # Alone, the probe would have two frames of its own; here it also has that of this function.
        hide_frames(sys.getrecursionlimit() - probed["deepest"] - 3)
    gc.collect()
    if IS_CPYTHON:
        gc.freeze()
    become_main(path)
    # C's own buffers are flushed only by a real exit.
    return lambda: serve(start_micros), code, IS_CPYTHON and not named & {"ctypes", "cffi"}


SERVE, CODE, MAY_LEAVE_EARLY = prepare()
reseed(SERVE())
BEFORE = surroundings() if MAY_LEAVE_EARLY else ()
STATUS = execute(CODE, vars(sys.modules["__main__"]))
if MAY_LEAVE_EARLY:
    leave_early(STATUS, BEFORE)
del BEFORE
raise SystemExit(STATUS)
