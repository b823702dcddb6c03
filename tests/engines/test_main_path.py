"""Start, type, edit, link, run code, train, do exercises, embed, work offline and open from disk."""

import shutil
from pathlib import Path

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

from site_builder.exercises import builtin_exercises
from site_builder.grading.collecting import Found
from site_builder.grading.marking import mark
from site_builder.one_file import ONE_FILE
from tests.browser.host import Host, hosting
from tests.browser.reader import NEXT_TOKENS, TEXT, is_prediction
from tests.tinylm.lab.training.tab import SMALL, fields
from tinylm.lab.exercises.checking import solution
from tinylm.lab.exercises.hand_in import read_hand_in
from tinylm.lab.exercises.seeds import seed_of
from tinylm.rewriting import source_of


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


def fill(driver: WebDriver, selector: str, text: str) -> None:
    """Paste into a field, or into the editor that an element holds, which would indent what is typed."""
    select = """const host = arguments[0], field = host.shadowRoot?.querySelector("textarea") ?? host;
        field.focus(); field.select?.(); return !!field.select"""
    WebDriverWait(driver, 45, 0.1).until(lambda _: driver.execute_script(select, find(driver, selector)))
    driver.execute_script("document.execCommand('insertText', false, arguments[0])", text)


def open_exercise(driver: WebDriver, id: str) -> str:
    """Returns its selector."""
    driver.execute_script("document.querySelector('[data-exercises]').open = true")
    click(driver, f"[data-exercise={id}] > summary")
    find(driver, f"html:not([data-marking]) [data-exercise={id}] .exercise-answer")
    return f"[data-exercise={id}]"


def solve(driver: WebDriver, id: str, answer: str) -> None:
    host = open_exercise(driver, id)
    fill(driver, f"{host} :is([data-answer], [data-source])", answer)
    click(driver, f"{host} [data-check]")
    find(driver, f"{host} [data-status=right]")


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


def test_edited_code_runs(driver: WebDriver, host: Host) -> None:
    driver.get(f"{host.url}prediction.html#text={TEXT}")
    live(driver, "prediction")
    section = '.function:has([data-editable="forward.unembed"])'
    driver.execute_script("arguments[0].closest('details').open = true", find(driver, section))
    fill(
        driver,
        f"{section} [data-editable]",
        source_of("forward.unembed").replace("x @ table", "2 * x @ table"),
    )
    click(driver, f"{section} [data-run]")
    find(driver, ".stages a[href*='code=']")
    live(driver)
    assert is_prediction(next_tokens(driver), f"text={TEXT}&temperature=0.5")


def test_a_short_run_of_training_gives_a_model(driver: WebDriver, host: Host) -> None:
    driver.get(f"{host.url}training.html#{fields(**SMALL)}")
    live(driver, "training")
    before = next_tokens(driver)
    click(driver, "[data-figure=training_run] .button.primary")
    find(driver, "html[data-state=live] .adoption code")
    assert int(find(driver, "[data-step]").get_attribute("data-step") or "") == SMALL["steps"]
    assert next_tokens(driver) != before


def test_exercises_are_done_kept_and_handed_in(driver: WebDriver, host: Host) -> None:
    exercises = {exercise.id: exercise for exercise in builtin_exercises()}
    driver.get(f"{host.url}prediction.html")
    live(driver, "prediction")
    solve(driver, "one-logit", solution(exercises["one-logit"], seed_of("")))
    find(driver, "[data-student]").send_keys("Zoe 42" + Keys.ENTER)
    for id in ("two-logits", "write-softmax"):
        solve(driver, id, solution(exercises[id], seed_of("Zoe 42")))

    driver.refresh()
    live(driver, "prediction")
    open_exercise(driver, "one-logit")
    click(driver, "[data-exercises] [data-exercise-overview]")
    click(driver, "dialog[open] [data-hand-in=code]")
    code = find(driver, "[data-code][readonly]:not([hidden])").get_property("value")
    found = Found("pasted", read_hand_in(str(code).encode()))
    [marks] = mark(list(exercises.values()), found.hand_in.course, [found], seconds=60)
    assert (found.hand_in.student, marks.answered, marks.total) == ("Zoe 42", 3, 3)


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
