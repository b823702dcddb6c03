"""What Pyodide runs before its memory is saved. The builder never imports this."""

import gc
import json
import os

import numpy.fft
import numpy.random
import sitecustomize

from tinylm.lab.exercises.running import run

REPLY = 99  # the file descriptor that gate.js listens to


def answer(request: str) -> None:
    found = run(*json.loads(request))
    os.write(REPLY, json.dumps(found["outputs"]).encode())


for name in list(sitecustomize.DEFERRED):
    sitecustomize.stop_deferring(name)

# Compiled modules cannot be loaded once there are no files. What a first mistake imports is worth having too.
__import__("numpy.linalg._umath_linalg")
__import__("selectors")  # for np.testing and doctest. Importing it polls, which the gate would stop
run("def f(): return np.ones(2) @ np.ones(3)", "f", [[]])
numpy.random.seed(0)
gc.freeze()
gc.enable()
