"""Firefox and WebKit, through Selenium. `make test-browsers` installs them and runs these tests."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver

from tests.browser.conftest import host, site  # noqa: F401


@contextmanager
def firefox() -> Iterator[WebDriver]:
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # it can reach loopback only
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox") or ""
    with webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit() -> Iterator[WebDriver]:
    driver_path = shutil.which("WebKitWebDriver")
    assert driver_path, "WebKitWebDriver is not on PATH: install webkit2gtk-driver"
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr").glob("lib*/**/webkit*gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    with virtual_screen() as display:
        service = webdriver.WebKitGTKService(driver_path, env=os.environ | {"DISPLAY": display})
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


@contextmanager
def virtual_screen() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            assert screen.stdout
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


@pytest.fixture(scope="session", params=[firefox, webkit])
def engine(request: pytest.FixtureRequest) -> Iterator[WebDriver]:
    with request.param() as driver:
        driver.set_window_size(1200, 900)
        yield driver


@pytest.fixture
def driver(engine: WebDriver) -> WebDriver:
    engine.switch_to.default_content()
    engine.get("about:blank")
    return engine
