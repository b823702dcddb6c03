"""A translation may change the words of a message, and nothing else: not what runs, links or is filled in."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache

from markdown_it import MarkdownIt

from site_builder.errors import quoted
from site_builder.languages.extraction import Original

_PLACEHOLDER = re.compile(r"%\(\w+\)[-+.\d]*[sdfgr]|%[sd]")
_JINJA = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}", re.DOTALL)
_STATEMENT = re.compile(r"\{%.*?%\}", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_BRACES = re.compile(r"\{[^{}]*\}|[{}]")
_FORMULA = re.compile(r"\$\$.*?\$\$|\$[^$\s][^$]*\$(?!\d)", re.DOTALL)
_WORDS_IN_FORMULA = re.compile(r"(?<=\\text\{)[^{}\\$%#&^_]*(?=\})")
_FREE_TAG = re.compile(r"</?(em|strong|code)>|<br />")  # what Markdown's emphasis makes


class Unfit(Exception):
    def __init__(self, problem: str, fix: str) -> None:
        self.problem, self.fix = problem, fix


def fitted(original: Original, forms: tuple[str, ...], plural_forms: int) -> tuple[str, ...]:
    """A translation's forms as the site can use them. Raises Unfit if it cannot."""
    wanted = plural_forms if original.plural else 1
    if len(forms) < wanted or not all(forms[:wanted]):
        raise Unfit(f"needs {wanted} forms", f"Give msgid_plural, and msgstr[0] to msgstr[{wanted - 1}].")
    english = original.plural or original.text
    if original.is_markdown:
        _check_markdown(english, forms[0])
    if not original.is_live:
        return forms[:1]
    return tuple(_fitted_string(english, form, bool(original.plural)) for form in forms[:wanted])


@lru_cache(maxsize=8192)
def _fitted_string(english: str, text: str, has_count: bool) -> str:
    """A template trusts this text as HTML, perhaps inside an attribute, and fills it in with `%`."""
    needed, given = (set(_PLACEHOLDER.findall(each)) for each in (english, text))
    _same(given if has_count and len(needed - given) == 1 and given < needed else needed, given)
    if _has_bare_percent(text) and not _has_bare_percent(english):
        raise Unfit("has a lone %", "Write %% for it." if "%" in english else "Write it as a word.")
    _same(_BRACES.findall(english), _BRACES.findall(text))
    _same(*(re.findall(r"<[^<>]*>|<", each) for each in (english, text)))
    _check_nesting(english, text)
    if "\n" not in english:  # it may be a comment in a notebook, where a second line would run
        text = " ".join(text.splitlines())
    return text if '"' in _TAG.sub("", english) else _with_curled_quotes(text)


def _has_bare_percent(text: str) -> bool:
    return "%" in _PLACEHOLDER.sub("", text.replace("%%", ""))


def _with_curled_quotes(text: str) -> str:
    """A straight one would end an attribute."""
    return re.sub(r'(<[^<>]*>)|((?<![^\s(¿¡])")|"', lambda at: at[1] or ("“" if at[2] else "”"), text)


@lru_cache(maxsize=4096)
def _check_markdown(english: str, text: str) -> None:
    statements = _STATEMENT.findall(english)
    _same(statements, _STATEMENT.findall(text))
    if statements != _STATEMENT.findall(text):
        raise Unfit("has its {% … %} in another order", "Keep the order of the English.")
    # An expression stays between the same statements, which may be what makes it safe to work out.
    for before, after in zip(_STATEMENT.split(english), _STATEMENT.split(text), strict=True):
        _same(_JINJA.findall(before), _JINJA.findall(after))
    english, text = _JINJA.sub("x", english), _JINJA.sub("x", text)
    _same(_formulas(english), _formulas(text))
    english, text = _FORMULA.sub("x", english), _FORMULA.sub("x", text)
    _same(*(re.findall(r"(?m)\{[^{}]*\}|[{}]|^[ >]*:::|GAP\d|\$\$", each) for each in (english, text)))
    english, text = _markdown().render(english), _markdown().render(text)
    _same(*(_fixed_tags(html) for html in (english, text)))
    _check_nesting(english, text)


def _formulas(text: str) -> list[str]:
    return [_WORDS_IN_FORMULA.sub("…", formula) for formula in _FORMULA.findall(text)]


def _fixed_tags(html: str) -> list[str]:
    """With what they link to, but not what a picture is said to show."""
    return re.findall(r"<[^<>]*>|<", re.sub(r' (alt|title)="[^"]*"', "", _FREE_TAG.sub("", html)))


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table")


def _same(needed: Iterable[str], given: Iterable[str]) -> None:
    needed, given = Counter(needed), Counter(given)
    lacking, extra = next(iter(needed - given), None), next(iter(given - needed), None)
    if lacking and extra:
        raise Unfit(f"has {quoted(extra)} in place of {quoted(lacking)}", "Copy that from the English.")
    if lacking:
        raise Unfit(f"lacks {quoted(lacking)}", "Copy that from the English.")
    if extra:
        raise Unfit(f"has {quoted(extra)}, which the English has not", "Take that out.")


def _check_nesting(english: str, text: str) -> None:
    if _unpaired(text) != _unpaired(english):
        raise Unfit("has its tags in a wrong order", "Open each one before you close it.")


def _unpaired(html: str) -> list[str]:
    tags: list[str] = []
    for name in re.findall(r"<(/?\w+)", re.sub(r"<(br|img|wbr|hr)\b[^<>]*>", "", html)):
        if tags and name == f"/{tags[-1]}":
            tags.pop()
        else:
            tags.append(name)
    return tags
