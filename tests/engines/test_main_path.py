"""Start, type, edit, link, embed, work offline and open from disk, in each engine."""

import shutil
from pathlib import Path

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

from site_builder.one_file import ONE_FILE
from tests.browser.host import Host, hosting
from tests.browser.reader import NEXT_TOKENS, TEXT, is_prediction


def find(driver: WebDriver, selector: str) -> WebElement:
    return WebDriverWait(driver, 45, 0.1).until(lambda _: driver.find_element(By.CSS_SELECTOR, selector))


def click(driver: WebDriver, selector: str) -> None:
    element = find(driver, selector)
    driver.execute_script("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element)
    element.click()


def live(driver: WebDriver, page: str = "") -> None:
    there = f"[data-page={page}]" if page else ""
    state = find(driver, f"html[data-state=live]{there}, html[data-state=failed]").get_attribute("data-state")
    assert state != "failed", find(driver, "#failure").text


def write(driver: WebDriver) -> None:
    field = find(driver, "#text")
    field.click()
    driver.execute_script("arguments[0].select()", field)
    field.send_keys(TEXT)
    live(driver)


def next_tokens(driver: WebDriver) -> list[list[float]]:
    return driver.execute_script(f"return {NEXT_TOKENS}")


def predicts(driver: WebDriver) -> bool:
    return is_prediction(next_tokens(driver), f"text={TEXT}")


def test_type_edit_and_open_the_link(driver: WebDriver, host: Host) -> None:
    host.misbehave("*.bin", "wrong-mime")
    driver.get(host.url)
    live(driver)
    write(driver)
    assert predicts(driver)

    click(driver, ".stages a[href*=embeddings]")
    live(driver, "embeddings")
    click(driver, "#main [data-weight]")
    find(driver, "#editor input").send_keys("7" + Keys.ENTER)
    find(driver, ".stages a[href*='edit=']")
    live(driver)
    assert not predicts(driver)

    edited, link = next_tokens(driver), driver.current_url
    driver.get("about:blank")
    driver.get(link)
    live(driver, "embeddings")
    assert next_tokens(driver) == edited


@pytest.mark.parametrize("sandbox", ["", 'sandbox="allow-scripts"'], ids=["plain", "sandboxed"])
def test_an_embed_on_another_origin(driver: WebDriver, host: Host, tmp_path: Path, sandbox: str) -> None:
    frame = f'<iframe src="{host.url}embed/attention.html" width="900" height="700" {sandbox}></iframe>'
    (tmp_path / "index.html").write_text(f"<!doctype html>{frame}")
    with hosting(tmp_path) as course:
        driver.get(course.url)
        driver.switch_to.frame(find(driver, "iframe"))
        find(driver, "html[data-state=static] #next li")
        assert not [name for name in host.requests if ".bin" in name]
        write(driver)
        assert predicts(driver)


def test_an_unvisited_page_works_offline(driver: WebDriver, host: Host) -> None:
    driver.get(host.url)
    live(driver)
    WebDriverWait(driver, 60).until(
        lambda _: driver.execute_script("return !!navigator.serviceWorker.controller")
    )
    host.misbehave("*", "unreachable")
    driver.get(host.url + "mlp.html")
    live(driver, "mlp")
    write(driver)
    assert predicts(driver)


@pytest.mark.parametrize("name", ["index.html", ONE_FILE])
def test_from_disk(driver: WebDriver, site: Path, tmp_path: Path, name: str) -> None:
    folder = Path(shutil.copytree(site, tmp_path / "My Course é#1"))
    driver.get((folder / name).as_uri())
    live(driver)
    write(driver)
    click(driver, ".stages a[href*=attention]")
    live(driver, "attention")
    driver.refresh()
    live(driver, "attention")
    assert predicts(driver)
