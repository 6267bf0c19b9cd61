"""Runs gimbal under driver_spy.c, which watches its draws and can simulate a reset of the GPU."""
from pathlib import Path

from support import BUILD, img

SPY = {"LD_AUDIT": str(BUILD / "tests/libdriver-spy.so")}
RESETS_THE_DEVICE = img("o = vec4(p.x < 66613.);")


def reset_device():
    with open("resets", "a") as file:
        file.write("!")


def draws():
    """The pixels and the instances of each draw so far."""
    return [tuple(map(int, line.split())) for line in Path("draws").read_text().splitlines()]
