"""An embed on another origin: when it runs Python, what can be done in it, and what it tells its host."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Frame, Page, expect

from tests.browser.embedding import (
    PATIENCE,
    Course,
    best_chance,
    course_fixture,  # noqa: F401
    expect_prediction,
    expect_state,
    fits,
    is_dark,
    until,
)
from tests.browser.host import Host
from tinylm.lab.figures import FIGURES

SANDBOXED = 'width=600 height=340 sandbox="allow-scripts"'
RAN, DOG = "the cat ran on the", "the dog"


def pythons(frames: list[Frame]) -> list[int]:
    """Each Python lives in a frame of its own."""
    return [frame.locator("iframe").count() for frame in frames]


def heard(page: Page, kind: str) -> list[dict[str, Any]]:
    return page.evaluate("kind => heard.filter((data) => (data.type ?? data.subject) === kind)", kind)


def post(page: Page, **message: str) -> None:
    page.evaluate("message => frames[0].postMessage(message, '*')", message)


def test_every_figure_is_finished_without_scripts_and_fits_320_pixels(
    new_page: Callable[..., Page], site: Path, site_url: str
) -> None:
    page = new_page(java_script_enabled=False, viewport={"width": 320, "height": 400})
    lessons = {}
    for name in FIGURES:
        page.goto(f"{site_url}embed/{name}.html")
        found = page.evaluate("""() => ({
            figures: [...document.querySelectorAll("figure:not(:has(.empty))")].map((f) => f.dataset.figure),
            width: document.documentElement.scrollWidth,
            links: [...document.links].map((link) => [link.href, link.target]),
        })""")
        drawn = [] if name == "own_models" else [name]  # it lists what the reader has trained
        assert (found["figures"], found["width"]) == (drawn, 320)
        for address, target in found["links"]:
            assert (site / address.removeprefix(site_url)).is_file() and target == "_blank"
        lessons[name] = found["links"][-1][0].removeprefix(site_url)
    expected = {"softmax": "attention.html", "journey": "prediction.html", "all_weights": "tokens.html"}
    assert expected.items() <= lessons.items()


def test_of_six_sandboxed_embeds_only_the_one_in_use_runs(page: Page, course: Course, host: Host) -> None:
    names = ("attention", "writer", "neurons", "softmax", "logits", "waves")
    body = "<input autofocus>" + "".join(course.iframe(f"{name}.html", SANDBOXED) for name in names)
    frames = course.show(page, body)
    first, writer = frames[:2]
    page.mouse.move(100, 100)
    page.keyboard.type("mine")
    page.wait_for_timeout(500)
    expect(page.locator("input")).to_have_value("mine")
    assert pythons(frames) == [0] * 6
    assert not [name for name in host.requests if ".bin" in name]

    first.fill("#text", RAN)
    expect_prediction(first, RAN)
    writer.click("[data-play]")
    expect(writer.locator("#text")).to_have_value(re.compile("on the mat"), timeout=PATIENCE)
    expect_state(first, "static")
    assert pythons(frames) == [0, 1, 0, 0, 0, 0]
    expect_prediction(first, RAN)

    first.click("#next button")  # the writer is still playing, and must not take Python back
    expect(first.locator("#text")).to_have_value(f"{RAN} grass", timeout=PATIENCE)
    expect_state(writer, "static")
    for text in (RAN, "the cat sat on the"):
        first.click(".embed-footer [data-action=undo]")
        expect(first.locator("#text")).to_have_value(text)
    page.wait_for_timeout(600)
    assert pythons(frames) == [1, 0, 0, 0, 0, 0]
    assert writer.locator("html[data-behind]").count() == 0


@pytest.mark.slow
def test_states_are_drawn_in_turn_once_seen_and_never_stop_the_one_in_use(page: Page, course: Course) -> None:
    below = [course.iframe(f"attention.html#text={text}", SANDBOXED) for text in (RAN, DOG)]
    frames = course.show(page, f'{course.iframe("neuron.html")}<p style="height:3000px"></p>{"".join(below)}')
    used, ran, dog = frames
    used.fill("#text", "the frog sat on the")
    expect_prediction(used, "the frog sat on the", "readable")
    assert pythons(frames) == [1, 0, 0]

    page.evaluate("scrollTo(0, 1e6)")
    seen = []
    until(
        page,
        lambda: seen.append(pythons(frames)) or not any(f.query_selector("[data-behind]") for f in frames),
    )
    assert seen.count([1, 1, 1]) <= 1  # one count may straddle the handover
    expect_prediction(ran, RAN)
    expect_prediction(dog, DOG)
    until(page, lambda: pythons(frames) == [1, 0, 0])
    assert page.evaluate("document.activeElement === document.querySelector('iframe')")


def test_weights_and_why_in_a_small_sandbox(page: Page, course: Course, watch: Any) -> None:
    watch.expect_errors("allow-popups")
    small = 'width=320 height=400 sandbox="allow-scripts"'
    (frame,) = course.show(page, course.iframe(f"embedding_table.html#text={RAN}", small))
    expect_prediction(frame, RAN)
    before = best_chance(frame)

    frame.click('[data-weight][data-cell="embedding:7,3"]')
    expect(frame.locator("#editor")).to_be_in_viewport(ratio=1)
    frame.fill("#editor input", "-2")
    frame.press("#editor input", "Enter")
    until(frame, lambda: best_chance(frame) != before)

    number = frame.locator(".grid [data-cell]:not([data-weight])").last
    number.click()
    expect(frame.locator(".why")).to_be_in_viewport(ratio=0.7)
    expect(number).to_be_in_viewport()
    assert frame.evaluate("document.documentElement.scrollWidth <= innerWidth")
    frame.click(".why .close")

    frame.click("#full-page")
    expect(frame.locator("#notice")).to_be_in_viewport()
    address = frame.evaluate("String(getSelection())")
    assert address.startswith(f"{course.site}embeddings.html#") and "embedding:7,3,-2" in address
    frame.click("#notice .close")
    frame.click("#start-over")
    expect_prediction(frame, RAN)


def test_links_open_the_site_in_the_same_state_with_storage_blocked(page: Page, course: Course) -> None:
    page.context.add_init_script("""for (const name of ["localStorage", "sessionStorage", "indexedDB"])
        Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError") } })""")
    (frame,) = course.show(page, course.iframe("pipeline.html"))
    frame.fill("#text", RAN)
    expect_prediction(frame, RAN)
    with page.context.expect_page() as opened:
        frame.click(".pipeline a >> nth=0")
    expect(opened.value.locator("#text")).to_have_value(RAN)
    assert opened.value.url.startswith(f"{course.site}tokens.html#")


def test_locks_hold_through_redrawing(page: Page, course: Course) -> None:
    address = f"embedding_table.html?lock=text,weights,controls&hide=model,nonsense&theme=dark#text={RAN}"
    (frame,) = course.show(page, course.iframe(address) + course.script)
    expect_prediction(frame, RAN)
    assert is_dark(frame)
    frame.click('[data-cell="embedding:1,0"]')
    expect(frame.locator(".why")).to_contain_text("This is a weight")
    frame.click('.why [data-cell="embedding:1,0"]')
    frame.click(".grid tbody th >> nth=-3", force=True)
    expect_state(frame, "live")
    expect(frame.locator("#editor")).to_be_hidden()
    expect(frame.locator("#text")).not_to_be_editable()
    expect(frame.locator(".model-menu")).to_be_hidden()
    expect(frame.locator("#next button").first).to_be_disabled()
    expect(frame.locator(".controls button").first).to_be_disabled()
    assert "token=" not in (frame.get_attribute("#full-page", "href") or "")


def test_a_host_hears_nothing_typed_until_it_asks(page: Page, course: Course) -> None:
    frame, other = course.show(page, course.iframe("attention.html", SANDBOXED) + "<iframe></iframe>")
    other.evaluate("parent[0].postMessage({type: 'tinylm:listen'}, '*')")  # not the parent
    frame.fill("#text", DOG)
    expect_prediction(frame, DOG)
    expect_state(frame, "live")
    expect(frame.locator("#overheard")).to_be_hidden()
    assert "dog" not in page.evaluate("JSON.stringify(heard)")

    post(page, type="tinylm:listen")
    expect(frame.locator("#overheard")).to_be_visible()
    frame.fill("#text", RAN)
    until(page, lambda: len(heard(page, "tinylm:state")) == 2)
    then, now = heard(page, "tinylm:state")
    assert (then["text"], now["text"]) == (DOG, RAN)
    assert now["next"][0] == {"id": 7, "token": "grass", "p": best_chance(frame)}

    post(page, type="tinylm:set", state="text=%")
    until(page, lambda: heard(page, "tinylm:refused"))
    expect(frame.locator("#text")).to_have_value(RAN)
    post(page, type="tinylm:set", state=then["state"])
    expect_prediction(frame, DOG)
    expect(frame.locator("#start-over")).to_be_hidden()


def test_canvas_resizes_it_without_the_script(page: Page, course: Course) -> None:
    canvas = """<script>addEventListener("message", ({data}) => {
        if (data.subject === "lti.frameResize") document.querySelector("iframe").height = data.height;
    })</script>"""
    page.set_viewport_size({"width": 1280, "height": 1000})
    (frame,) = course.show(page, canvas + course.iframe("attention.html", "width=700 height=100"))
    until(frame, lambda: fits(frame))
    closed = frame.evaluate("innerHeight")
    frame.click(".grid [data-cell] >> nth=-1")
    expect(frame.locator(".why")).to_be_visible(timeout=PATIENCE)
    until(frame, lambda: fits(frame) and frame.evaluate("innerHeight") > closed)
    expect(frame.locator(".why")).to_be_in_viewport(ratio=1)
    frame.click(".why .close")
    until(frame, lambda: frame.evaluate("innerHeight") == closed)


def test_a_late_host_script_fits_the_frame_and_follows_the_theme(page: Page, course: Course) -> None:
    style = "<style>.night { color: oklch(0.9 0.02 90) }</style>"
    (frame,) = course.show(page, style + course.iframe("attention.html", SANDBOXED))
    assert not fits(frame)
    page.add_script_tag(url=f"{course.site}embed/host.js")
    until(frame, lambda: fits(frame))
    page.evaluate("document.body.className = 'night'")
    until(frame, lambda: is_dark(frame))
    page.emulate_media(color_scheme="dark")
    page.evaluate("document.body.className = ''")
    until(frame, lambda: not is_dark(frame))
    page.add_style_tag(url="data:text/css,body{color:white}")
    until(frame, lambda: is_dark(frame))
    expect_state(frame, "static")


def test_a_failed_start_offers_retry_and_a_mangled_link_a_notice(
    page: Page, course: Course, host: Host, watch: Any
) -> None:
    watch.expect_errors("404")
    host.misbehave("assets/interpreter.*", "missing")
    (frame,) = course.show(page, course.iframe("attention.html?hide=text,next,model#nonsense"))
    expect_state(frame, "failed")
    host.behave()
    frame.click("#retry")
    expect_state(frame, "live")
    expect(frame.locator("#notice")).to_be_in_viewport()
    assert pythons([frame]) == [1]
