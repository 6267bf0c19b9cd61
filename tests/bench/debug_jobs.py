"""The debug adapter's jobs."""
import time

from command_jobs import TEMPLATE, command
from debugger import Debugger
from measuring import Figure, Job, milliseconds_since


def debugger(options):
    def timed_stop(dap, move, detail):
        start = time.perf_counter()
        move()
        assert dap.stop() and dap.scope("Locals")
        return Figure(milliseconds_since(start), "ms", detail)

    def measure(build):
        [frame] = command(["render", TEMPLATE, "-o", "-"], build, cold=True)
        figures = [Figure(frame.value, "ms", "its own first frame, cold")]
        start = time.perf_counter()
        with Debugger(build.cache_variables(cold=True), build.path) as dap:
            dap.launch(TEMPLATE, stopOnEntry=True)
            assert dap.start() and dap.scope("Locals")
            figures.append(Figure(milliseconds_since(start), "ms", "first stop, cold"))
            for detail, move in {
                "a step": lambda: dap.request("stepIn"),
                "a step back": lambda: dap.request("stepBack"),
                "another pixel": lambda: dap.evaluate("pixel 300,200", context="repl"),
            }.items():
                figures.append(timed_stop(dap, move, detail))
        return figures

    yield Job("debugging the template", measure)


PARTS = [debugger]
