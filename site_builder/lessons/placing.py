"""The line that places a figure in a given state, and the check of any state that a lesson names."""

import re
from html import unescape
from typing import NamedTuple
from urllib.parse import quote, unquote_plus

from site_builder.errors import Slip, closest, did_you_mean, quoted
from site_builder.lessons.source import Line
from site_builder.sources import web_folder
from site_builder.typed_files import straightened
from tinylm import catalogue
from tinylm.errors import InputError
from tinylm.lab import course, models
from tinylm.lab.figures import FIGURES
from tinylm.lab.link import SETTINGS, read_link
from tinylm.lab.supplies import Wanted

KEYS = ("model", "text", "written", "edit", "off", "mean", "field", "code", "pick", "token", "show", "why")
KEYS_OF_FORMAT = ("v", "until", "needs")
FIND_A_FIGURE = "Press Embed on the figure that you want: its address ends in embed/NAME.html."

_NAMED = re.compile(r"\[(\w+)\]\(<?([^#\s]*(?:#(?:(?!\]\().)*?)??)>?\)")  # [figure](link)
_ON_THIS_MACHINE = re.compile(
    r"http://(?:127\.0\.0\.1|localhost):\d+/(?:[\w/-]+\.html)?(?:[?#]|$)"
)  # as served
_CALLED = re.compile(r"""\{\{ *figure\(["'](\w+)["'], *(?:state *= *)?["']([^"]*)["']\) *\}\}""")
_PASTED = re.compile(r"""<?((?:https?|file)://\S+?)>?|<iframe\b[^>]*\bsrc="([^"]+)".*""")


class Placing(NamedTuple):
    figure: str
    link: str  # a fragment, without its "#"
    line: int


def placing_in(line: Line) -> Placing | None:
    """What a line places: `[figure](link)`, a pasted link or embed snippet, or `{{ figure(name, link) }}`."""
    found = None if line.is_code or line.text.startswith("    ") else _figure_and_link(line.text.strip())
    return Placing(*found, line.number) if found else None


def _figure_and_link(line: str) -> tuple[str, str] | None:
    if called := _CALLED.fullmatch(straightened(line)):
        return _figure(called[1]), _fragment(line[slice(*called.span(2))])
    if named := _NAMED.fullmatch(line):  # with any other word for a label, it is a button or a link
        is_meant = named[1] in FIGURES or (named[1].islower() and closest(named[1], FIGURES, 0.87))
        is_copied = re.search(r"#model=.*&v=|embed/", named[2]) or _ON_THIS_MACHINE.match(named[2])
        if is_copied and named[1].lower() in FIGURES:
            return named[1].lower(), _fragment(named[2])
        has_state = is_copied or re.search(r"^#$|^#.*=|#(?:model|text)=", named[2])
        return (_figure(named[1]), _fragment(named[2])) if is_meant and has_state else None
    if pasted := _PASTED.fullmatch(line):
        address = unescape(pasted[2]) if pasted[2] else pasted[1]
        if embed := re.search(r"/embed/(\w+)\.html(?:[?#]|$)", address):
            return _figure(embed[1]), _fragment(address if "#" in address else "")
        if re.search("#(?:model|text|page)=", address) or _ON_THIS_MACHINE.match(address):
            return _main_figure(address), _fragment(address)
    return None


def _figure(name: str) -> str:
    if name not in FIGURES:
        raise Slip(name, "is not a figure.", did_you_mean(name, FIGURES, FIND_A_FIGURE))
    return name


def _main_figure(address: str) -> str:
    """A page's address stands for the figure that has its name, or else for its first."""
    named = re.search(r"[#&]page=([\w-]+)", address) or re.match(r"[^#]*/([\w-]+)\.html(?:[?#]|$)", address)
    page = named[1] if named else "index"
    lesson = web_folder() / "lessons" / f"{page}.md"
    placed = re.findall(r'figure\("(\w+)"', lesson.read_text(encoding="utf-8")) if lesson.exists() else []
    if not placed:
        raise Slip(address, "does not say which figure to show.", "Write it as [attention](the link).")
    return page if page in placed else placed[0]


def _fragment(link: str) -> str:
    fragment = link.partition("#")[2] if re.match(r"[^=]*#|\S*://|\S*\.html", link) else link
    fields = [field for field in fragment.replace("&amp;", "&").split("&") if not field.startswith("page=")]
    return quote("&".join(fields), safe="%&=+:,;/*")


def check_state(link: str) -> None:
    """Refuse a fragment that would not open. One for a real model is checked as far as its keys."""
    for field in filter(None, link.split("&")):
        key, equals, value = field.partition("=")
        if not equals:
            fix = "A state is written #text=the+cat&model=tiny, with %26 for an & in the text."
            raise Slip(unquote_plus(field), "is not part of a figure’s state.", fix)
        if key not in (*KEYS, *SETTINGS, *KEYS_OF_FORMAT):
            raise Slip(key, "is not a key of a link.", did_you_mean(key, (*KEYS, *SETTINGS)))
        if key == "needs":
            fix = "Save it under Share, list the file under models in site.toml, and link to that model."
            raise Slip(field, "stands for more edits than a link can hold.", fix)
        if key == "model" and not _is_model(unquote_plus(value)):
            fix = did_you_mean(
                value, [*catalogue.MODELS, *models.offers()], "List it under models in site.toml."
            )
            raise Slip(value, "is not a model of this course.", fix)
    try:
        read_link(link, course.setup.start)
    except InputError as error:
        if "part" not in error.values:
            raise Slip(link, f"cannot be opened. {error}", "Copy the whole link again.") from None
        key = str(error.values["part"]).partition("=")[0]
        cause = str(error.__cause__) if isinstance(error.__cause__, InputError) else ""
        fix = cause or "Set the figure up in the browser, and copy its link."
        raise Slip(str(error.values["part"]), f"is no value for {quoted(key)}.", fix) from None
    except Wanted:
        pass


def _is_model(name: str) -> bool:
    return name in catalogue.MODELS or name in models.offers() or "/" in name
