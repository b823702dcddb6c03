"""Whatever one student's code does, the next student meets the Python that the first did."""

import marshal
import socket
import subprocess
from unittest.mock import Mock

import numpy as np
import pytest

from site_builder.grading import sandbox as module
from site_builder.grading.sandbox import Ran, sandboxes
from tinylm.lab.exercises.running import decoded, encoded

# What a student could have changed: a library, a builtin, the harness, a constant, and memory not yet in use.
WITNESS = """
def f(x):
    import sys
    left = (np.empty(3_000_000, np.uint8) == 77).mean() > 0.1
    return [*np.exp(x), len("abc"), np.pi, sys.getrecursionlimit(), np.random.rand(), left]
"""
# Writes straight into the interpreter's memory, where the value of np.pi lies.
POKE = """
near = np.zeros(1)
np.lib.stride_tricks.as_strided(near, (2,), (id(np.pi) + 8 - near.__array_interface__["data"][0],))[1] = 3
"""


@pytest.fixture(scope="module")
def sandbox():
    with sandboxes(1) as (made,):
        yield made


def run(sandbox, source, owner="ana"):
    return sandbox.run(owner, source, "f", [[encoded(np.array([0.0, 1.0]))]], seconds=60)


@pytest.fixture(scope="module")
def untouched(sandbox):
    ran = run(sandbox, WITNESS, "first")
    assert decoded(ran.outputs[0])[:4] == pytest.approx([1, np.e, 3, np.pi])
    return ran


def test_what_a_student_would_import_is_there(sandbox):
    source = """
import collections, doctest, functools, itertools, math, random, statistics, sys, time
from tinylm.forward import softmax
def f(x):
    print(time.time(), random.random(), np.random.default_rng().random(), np.log(x), np.unique(x))
    np.testing.assert_allclose(x, [0, 1])
    return [sys.platform == "emscripten", np.linalg.det(np.eye(2) * 3), softmax(x).sum()]
"""
    assert decoded(run(sandbox, source, "reader").outputs[0]) == pytest.approx([1, 9, 1])


def test_the_witness_sees_tampering_that_is_not_undone(sandbox, untouched):
    run(sandbox, POKE, "same")
    assert decoded(run(sandbox, WITNESS, "same").outputs[0])[3] == 3


@pytest.mark.parametrize(
    ("source", "stopped"),
    [
        ("np.exp = np.sin; np.pi = 3; np.random.rand(); import builtins; builtins.len = id", ""),
        ("np.exp = np.sin; np.pi = 3; np.random.rand(); import sys; sys.setrecursionlimit(90)", ""),
        ("import __main__; __main__.run = lambda *_: {'outputs': []}", ""),
        ("a = [np.full(3_000_000, 77, np.uint8) for _ in range(9)]", ""),
        (POKE, ""),
        ("import os; os._exit(0)", "crash"),
        ("import os; os.write(99, b'[' * 1_000_000)", "crash"),
        ("import os\nwhile True: os.write(99, b' ' * 100_000)", ""),
        ("a = []\nfor _ in range(200_000): a = [a]\nrepr(a)", "crash"),
        ("def f(x): return f(x)", ""),
        ("def f(x): return np.ones(200_000_000)", ""),
        ("a = []\nwhile True: a.append(np.empty(10**7))", ""),
        ("import js; js.JSON.stringify = None", "forbidden"),
        ("import pyodide_js; pyodide_js.FS.mkdir('/left')", "forbidden"),
        ("from pyodide.code import run_js; run_js('1')", "forbidden"),
        ("import os; os.system('true')", "forbidden"),
    ],
)
def test_mischief_earns_nothing_and_leaves_no_trace(sandbox, untouched, source, stopped):
    ran = run(sandbox, source, source)
    assert (ran.stopped, ran.outputs or None) == (stopped, None)
    assert run(sandbox, WITNESS, "bo") == untouched


@pytest.mark.parametrize(
    "loop", ["while True:\n try:\n  while True: pass\n except: pass", "sum(iter(int, 1))"]
)
def test_a_loop_is_stopped_in_python_and_in_c(sandbox, untouched, loop):
    assert sandbox.run("looper", f"np.pi = 3\n{loop}", "f", [], seconds=0.2) == Ran(None, "time")
    assert run(sandbox, WITNESS, "bo") == untouched


def test_there_is_no_file_and_no_network(sandbox, tmp_path):
    (tmp_path / "key.txt").write_text("1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        for action in (
            f"open({str(tmp_path / 'key.txt')!r}).read()",
            f"open({str(tmp_path / 'new.txt')!r}, 'w')",
            "open('/tmp/left', 'w')",
            f"__import__('socket').socket().connect({server.getsockname()})",
        ):
            assert not run(sandbox, f"def f(x):\n {action}\n return 1", action).outputs
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert [path.name for path in tmp_path.iterdir()] == ["key.txt"]


def test_a_lost_process_is_replaced_by_one_with_no_permission_and_no_environment(
    sandbox, untouched, monkeypatch
):
    run(sandbox, "")
    sandbox._process.kill()
    sandbox._process.wait()
    monkeypatch.setenv("SECRET", "1")
    monkeypatch.setattr(subprocess, "Popen", starting := Mock(wraps=subprocess.Popen))
    assert run(sandbox, WITNESS, "bo") == untouched
    (command,), options = starting.call_args
    assert all(flag.startswith(("--no-", "--import-map=")) for flag in command[2:-1])
    assert "SECRET" not in options["env"]


def test_only_compiled_code_is_sent_in_and_so_no_exercise():
    files = marshal.loads(module._python()[2])
    assert any("exercises/running" in name for name in files)
    assert all(name.endswith((".pyc", ".so")) for name in files)
