"""Turn lectures, which are Markdown lists of figure states with captions, into templates."""

import re
from collections.abc import Iterable

from site_builder.lessons import FRONT_MATTER, block, prose_html
from tinylm.translation import gettext

_STATE = re.compile(r"^\[(\w+)\]\(\S*?#(\S*)\)$", re.MULTILINE)  # [figure](#link); a pasted link will do


def compile_lectures(sources: Iterable[str], messages: list[str]) -> dict[str, str]:
    """Two templates: the list of slides, and their words, as "caption_L_S" and "answer_L_S" blocks."""
    lectures, blocks = [], []
    for number, source in enumerate(sources):
        front = FRONT_MATTER.match(source)
        assert front, "a lecture starts with its title"
        slides = []
        for index, section in enumerate(re.split(r"^## ", source, flags=re.MULTILINE)[1:]):
            title, _, body = section.partition("\n")
            caption, figure, link, answer = _STATE.split(body)
            messages.append(title)
            slides.append(
                {"title": gettext(title), "figure": figure, "link": link, "asks": bool(answer.strip())}
            )
            for part, markdown in (("caption", caption), ("answer", answer)):
                blocks.append(block(f"{part}_{number}_{index}", prose_html(markdown.splitlines(), messages)))
        messages.append(front[1])
        lectures.append({"title": gettext(front[1]), "slides": slides})
    return {"lectures.html": f"{{% set LECTURES = {lectures!r} %}}", "captions.html": "".join(blocks)}
