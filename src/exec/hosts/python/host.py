"""The warm host of Python programs, as hosts/protocol.md describes it.

Each run starts from the interpreter as it is at the end of the program's set-up, or else once the
program is compiled and its imports are loaded: from a snapshot of it, or in a fork. A run skips the
interpreter's teardown, which would be most of its time, whenever that could not be seen from outside.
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
import time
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
RESIDENT_UNITS_PER_KIB = 1024 if sys.platform == "darwin" else 1
IS_CPYTHON = sys.implementation.name == "cpython"

# Importing these reads no input, prints nothing and keeps no hold on the standard streams.
LIBRARY_TEXT = """__future__ abc array base64 binascii bisect calendar cmath collections contextlib
copy csv dataclasses datetime decimal difflib enum fileinput fractions functools graphlib hashlib
heapq inspect itertools json keyword math mmap numbers operator pathlib pickle pprint queue random
re resource secrets signal statistics string struct textwrap threading time timeit traceback types
typing unicodedata warnings weakref zlib"""
PRELOADED = {*LIBRARY_TEXT.split(), "networkx", "numpy", "scipy", "sortedcontainers", "sympy"}
# The native host cannot tell a call of these from the interpreter's own reading of the clock.
MONOTONIC_CLOCKS = "clock_gettime clock_gettime_ns get_clock_info monotonic monotonic_ns perf_counter perf_counter_ns"
LARGE_TABLE = 1000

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


def leave_with(reply: str) -> NoReturn:
    os.write(REPLIES, f"{reply}\n".encode())
    _exit(0)


def imports_in(block: list[Any]) -> Iterator[tuple[str, list[str]]]:
    """Each imported module, and the names taken from it."""
    for node in block:
        if isinstance(node, _ast.Import):
            yield from ((alias.name, []) for alias in node.names)
        elif isinstance(node, _ast.ImportFrom) and node.module and not node.level:
            yield node.module, [alias.name for alias in node.names]
        for part in ("body", "orelse", "handlers", "finalbody"):
            yield from imports_in(getattr(node, part, []))


def names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(names_in(inner) for inner in code.co_consts if isinstance(inner, type(code))))


def read_program(path: str) -> tuple[CodeType, list[tuple[str, list[str]]], set[str]]:
    """The main file's code, and the imports and the names of that file and of the modules beside it."""
    codes, imports, paths = [], [], [path]
    for own in paths:
        with open(own, "rb") as file:
            source = file.read()
        try:
            tree: Any = compile(source, own, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
            codes.append(compile(source, own, "exec", dont_inherit=True))
        except (SyntaxError, ValueError):
            continue  # A run that imports it meets the error.
        for module, names in imports_in(tree.body):
            imports.append((module, names))
            beside = os.path.join(os.path.dirname(path), *module.split(".")) + ".py"
            if beside not in paths and os.path.isfile(beside):
                paths.append(beside)
    return codes[0], imports, set().union(*map(names_in, codes))


def preload(imports: list[tuple[str, list[str]]], used_names: set[str]) -> None:
    """Loads the imports that are safe, whether or not a run reaches them.

    Loading `a.b` also gives the package `a` an attribute `b`. One that the program uses stays hidden
    until the program makes the import that loaded it.
    """
    hidden: list[tuple[str, Any]] = []
    packages = {module.partition(".")[0] for module, _ in imports}
    for module, names in imports:
        package = module.partition(".")[0]
        before = set(sys.modules)
        try:
            if package in PRELOADED:
                __import__(package)
                before.update(name for name in sys.modules if name.startswith(package + "."))
                __import__(module, fromlist=names)
        except Exception:  # noqa: BLE001, S110
            pass  # Each run meets it again, where the program may expect it.
        for name in set(sys.modules) - before:
            parent, _, attribute = name.rpartition(".")
            if attribute in used_names and parent.partition(".")[0] in packages and parent in sys.modules:
                hidden.append((module, name))
    show_on_import([(cause, name) for cause, name in hidden if hide_submodule(name)])


def hide_submodule(name: str) -> bool:
    parent, _, attribute = name.rpartition(".")
    namespace = vars(sys.modules[parent])
    return namespace.get(attribute) is sys.modules[name] and bool(namespace.pop(attribute))


def show_on_import(hidden: list[tuple[str, str]]) -> None:
    real_import = builtins.__import__

    def importer(name: str, *arguments: Any, **options: Any) -> Any:
        for cause, submodule in hidden:
            if name == cause or f"{name}.".startswith(f"{submodule}."):
                parent, _, attribute = submodule.rpartition(".")
                vars(sys.modules[parent]).setdefault(attribute, sys.modules[submodule])
        return real_import(name, *arguments, **options)

    if hidden:
        vars(builtins).update(__import__=importer)


class MonotonicClock:
    """A function of `time` that ends the set-up, by reading the clock that the native host watches."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.end_set_up = function, time.time

    def __call__(self, *arguments: Any) -> Any:
        self.end_set_up()
        return self.function(*arguments)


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


def load_native_host(path: str) -> Any:
    import ctypes

    library = ctypes.PyDLL(path)
    library.refute_serve_snapshots.argtypes = [ctypes.c_uint64]
    library.refute_observe_set_up.argtypes = [ctypes.c_uint64, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p]
    vars(library)["keep_alive"] = lambda thing: ctypes.pythonapi.Py_IncRef(ctypes.py_object(thing))
    return library


def serve_forks(start_micros: int) -> None:
    """Returns at the start of each run."""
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
            return
        _, status, usage = os.wait4(child, 0)
        end = (b"signal", status & 0x7F) if status & 0x7F else (b"exit", status >> 8)
        cpu = start_micros + (usage.ru_utime + usage.ru_stime) * 1e6
        last = b" last" if has_children() else b""
        os.write(REPLIES, b"%s %d %d %d%s\n" % (*end, cpu, usage.ru_maxrss // RESIDENT_UNITS_PER_KIB, last))
        del sys.argv[1:]


def acts_when_freed(thing: Any) -> bool:
    kind = type(thing)
    if kind in STREAMS:
        return not thing.closed and bool(thing.writable())
    if kind is GENERATOR:
        return thing.gi_frame is not None and thing.gi_code.co_name != "<genexpr>"
    return kind not in (io.BytesIO, io.StringIO)


def with_finalizers(things: list[Any]) -> list[Any]:
    kinds = {kind for kind in set(map(type, things)) if hasattr(kind, "__del__")}
    return [thing for thing in things if type(thing) in kinds] if kinds else []


def teardown_state() -> tuple[object, ...]:
    """What the teardown acts on, beside the program's objects."""
    return sys.stdout, sys.stderr, atexit._ncallbacks(), _thread._count()


def state_of(generator: Any) -> object:
    """`generator` is the module `random` or `numpy.random`."""
    if generator.__name__ == "random":
        return generator.getstate()
    _, key, *position = generator.get_state()
    return key.tobytes(), position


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


class Server:
    """Prepares the interpreter, starts the runs, and ends them."""

    def __init__(self) -> None:
        # A cold run would pay for the start and the imports, so each run is charged for them.
        start_up = process_time()
        _, library, path = sys.argv
        del sys.argv[:2]
        self.mode, _, start = os.environ.pop("REFUTE_HOST").partition(" ")
        if self.mode == "snapshot" and not IS_CPYTHON:
            leave_with("unfit only CPython runs from a snapshot")
        if self.mode == "snapshot" and not library:
            leave_with("unfit snapshots of Python need a C compiler, x86-64 and glibc")
        self.is_in_set_up = bool(start and library and IS_CPYTHON)
        self.native = load_native_host(library) if self.is_in_set_up or self.mode == "snapshot" else None
        if sys.path and sys.path[0] == os.path.dirname(os.path.realpath(__file__)):
            sys.path[0] = os.path.dirname(os.path.realpath(path))
        for name in MONOTONIC_CLOCKS.split() if self.is_in_set_up else []:
            setattr(time, name, MonotonicClock(getattr(time, name)))
        before_imports = process_time()
        self.load(path)
        self.start_micros = int((start_up + process_time() - before_imports) * 1e6)
        self.generators = [sys.modules[name] for name in ("random", "numpy.random") if name in sys.modules]
        self.random_states = list(map(state_of, self.generators))
        self.hooks = self.end_set_up, self.reseed
        self.path, self.has_frozen_set_up = path, False

    def load(self, path: str) -> None:
        self.code, imports, used_names = read_program(path)
        # `sys.modules` would show what was loaded ahead.
        preload([] if "modules" in used_names else imports, used_names)
        if os.path.isdir("/proc/self/task") and len(os.listdir("/proc/self/task")) > 1:
            leave_with("unfit a module that it imports starts threads, which a fork would lose")
        self.packages = {module.partition(".")[0] for module, _ in imports}

    def start(self) -> None:
        """Returns at the start of the set-up, or else of each run."""
        # Other threads have none of the host's frames, and must not be allowed more than their due.
        if IS_CPYTHON and not self.packages & {"threading", "_thread", "concurrent"}:
            probed: dict[str, Any] = {}
            execute(compile(DEPTH_PROBE, "<probe>", "exec"), probed)
            # Alone, the probe would have two frames of its own; here it also has that of this function.
            hide_frames(sys.getrecursionlimit() - probed["deepest"] - 3)
        gc.collect()
        # C's own buffers are flushed only by a real exit.
        self.may_skip_teardown = IS_CPYTHON and not self.packages & {"ctypes", "cffi"}
        if IS_CPYTHON:
            gc.freeze()
            self.first_state, self.module_count = teardown_state(), len(sys.modules)
        become_main(self.path)
        if self.native and self.is_in_set_up:
            before_run = id(self.hooks[1]) if self.generators else None
            self.native.refute_observe_set_up(self.start_micros, self.mode == "fork", id(self.hooks[0]), before_run)
        else:
            (self.native.refute_serve_snapshots if self.native else serve_forks)(self.start_micros)
            self.reseed()

    def end_set_up(self) -> None:
        """The native host calls it before the first step that could differ between runs."""
        self.is_in_set_up = False
        if list(map(state_of, self.generators)) != self.random_states:
            leave_with("restart it draws random numbers before it reads its input")
        things = gc.get_objects()
        if any(map(acts_when_freed, with_finalizers(things))):
            self.may_skip_teardown = False
        # A teardown would free each of their items.
        for table in (thing for thing in things if type(thing) in (list, dict, set) and len(thing) > LARGE_TABLE):
            if self.native and not hasattr(type(next(iter(table))), "__del__"):
                self.native.keep_alive(table)
        self.module_count = len(sys.modules)
        # Otherwise the end of each run would look through them all.
        if self.may_skip_teardown and len(things) > LARGE_TABLE:
            self.has_frozen_set_up = True
            gc.freeze()

    def reseed(self) -> None:
        for generator in self.generators:
            generator.seed(int.from_bytes(os.urandom(8 if generator.__name__ == "random" else 4), "little"))

    def has_nothing_to_tear_down(self) -> bool:
        if not self.may_skip_teardown or len(sys.modules) != self.module_count or teardown_state() != self.first_state:
            return False
        # What is frozen is not listed.
        return not any(map(acts_when_freed, with_finalizers(gc.get_objects())))

    def finish(self, status: int) -> None:
        """Ends the process, unless the teardown has more to do than flush the standard streams."""
        if self.is_in_set_up:
            os.fstat(0)
        try:
            if self.has_nothing_to_tear_down():
                sys.stdout.flush()
                sys.stderr.flush()
                _exit(status)
        except (AttributeError, OSError, TypeError, ValueError):
            pass
        if self.has_frozen_set_up:
            gc.unfreeze()


SERVER = Server()
SERVER.start()
STATUS = execute(SERVER.code, vars(sys.modules["__main__"]))
SERVER.finish(STATUS)
vars(SERVER).clear()
raise SystemExit(STATUS)
