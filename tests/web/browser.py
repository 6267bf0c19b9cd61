"""Drives Chromium, which draws on the system's own GL driver, as gimbal does."""
import base64
import io
import json
import os
import shutil
from pathlib import Path

import numpy as np
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from support import wait_for

FLAGS = [
    "--headless",
    "--no-first-run",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--use-gl=angle",
    "--use-angle=gl-egl",
    "--ignore-gpu-blocklist",
    "--enable-gpu",
    "--disable-gpu-watchdog",
]


def find_program(*names):
    found = [path for path in map(shutil.which, names) if path]
    assert found, f"{names[0]} is not installed; scripts/packages test installs it"
    return found[0]


class Browser:
    def __init__(self, flags=FLAGS):
        options = webdriver.ChromeOptions()
        options.binary_location = find_program("chromium", "chromium-browser")
        for flag in flags:
            options.add_argument(flag)
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        environment = {**os.environ, "EGL_PLATFORM": "surfaceless"}
        service = Service(find_program("chromedriver"), env=environment)
        self.driver = webdriver.Chrome(service=service, options=options)

    def command(self, name, **parameters):
        """One of the DevTools protocol's."""
        return self.driver.execute_cdp_cmd(name, parameters)

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def set_screen(self, width, height, ratio=1, is_phone=False):
        self.command(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=ratio,
            mobile=is_phone,
        )
        self.command("Emulation.setTouchEmulationEnabled", enabled=is_phone, maxTouchPoints=2)

    def open(self, path, fragment="", state="ready"):
        address = Path(path).resolve().as_uri()
        # With only another fragment, the page would load itself again a moment later.
        if self.driver.current_url.startswith(address):
            self.driver.get("about:blank")
        self.driver.get(f"{address}#{fragment}")
        wait_for(lambda: self.state() != "loading", "the page", 120)
        assert self.state() == state, self.find("#message").text

    def state(self):
        return self.evaluate("document.body.dataset.state")

    def frame(self):
        return int(self.evaluate("document.body.dataset.frame"))

    def settle(self):
        """Waits until the player has drawn all the input so far."""
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(() => arguments[0]()))"
        )

    def picture(self):
        """Rows from the top, columns and RGB."""
        self.settle()
        address = self.evaluate("document.querySelector('canvas').toDataURL()")
        image = Image.open(io.BytesIO(base64.b64decode(address.split(",")[1])))
        return np.asarray(image.convert("RGB")).astype(int)

    def mouse(self, kind, x, y, **more):
        self.command("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **more)

    def drag(self, start, end, button="left", **more):
        more.update(button=button, clickCount=1)
        buttons = {"left": 1, "right": 2}[button]
        self.mouse("Pressed", *start, buttons=buttons, **more)
        self.mouse("Moved", *end, buttons=buttons, **more)
        self.mouse("Released", *end, **more)

    def touch(self, *moments):
        """Each moment is the places of the fingers, which then lift."""
        for number, places in enumerate(moments):
            points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in enumerate(places)]
            kind = "touchMove" if number else "touchStart"
            self.command("Input.dispatchTouchEvent", type=kind, touchPoints=points)
            self.settle()
        self.command("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def key(self, kind, code, number):
        self.command("Input.dispatchKeyEvent", type=kind, code=code, windowsVirtualKeyCode=number)

    def requests(self):
        """The addresses that have been asked for since the last call."""
        entries = self.driver.get_log("performance")
        events = [json.loads(entry["message"])["message"] for entry in entries]
        sent = [event for event in events if event["method"] == "Network.requestWillBeSent"]
        return [event["params"]["request"]["url"] for event in sent]

    def complaints(self):
        """The errors and warnings in the console since the last call, other than about speed."""
        messages = [entry["message"] for entry in self.driver.get_log("browser")]
        return [message for message in messages if "Performance" not in message]
