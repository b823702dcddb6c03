"""The Jinja in a lesson: which braces are meant as Jinja, and the little of it that a lesson may use.

A course may come from a stranger, and is drawn on the teacher's machine. Jinja's own sandbox would not do,
since it lets a template call any public method, and an array has `tofile`. So everything is refused that
is not listed here.
"""

import re
from collections.abc import Callable, Collection

from jinja2 import Environment, TemplateSyntaxError, nodes

from site_builder.errors import Slip, closest, did_you_mean, quoted
from site_builder.lessons.placing import FIND_A_FIGURE
from site_builder.lessons.source import Source
from site_builder.typed_files import straightened
from tinylm.lab.figures import FIGURES, HELPERS

BLOCK_FUNCTIONS = ("figure", "code", "exercise", "glossary", "part")  # these stand on a line of their own
FUNCTIONS = {*BLOCK_FUNCTIONS, *HELPERS, "number", "share", "favourite", "zeroed", "merged_pieces", "range"}
OBJECTS = {"model", "scene", "course"}
CONSTANTS = {"ATTENTION", "MLP", "OUTPUT", "FINAL"}
METHODS = {"encode", "decode"}
ATTRIBUTES = METHODS | set(
    """
    activation all_ids anatomy architecture attention block context embed examples groups head head_size heads
    ids is_gated is_hand_set is_large is_parallel keeps_spaces labels last layer layers lines listed mlp name
    neurons norm output_table parameters position positions text title tokenizer tokens unlisted vocabulary
    weights width
    """.split()  # noqa: SIM905
)
FILTERS = {
    "digits",
    "first",
    "join",
    "last",
    "length",
    "percent",
    "thousands",
    "token",
    "trimmed",
    "urlencode",
}
SYNTAX = (
    *(nodes.Template, nodes.Output, nodes.If, nodes.For, nodes.CondExpr, nodes.Compare, nodes.Operand),
    *(nodes.Const, nodes.List, nodes.Tuple, nodes.Slice, nodes.Keyword, nodes.Concat, nodes.Not, nodes.Neg),
    *(nodes.And, nodes.Or, nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv, nodes.Mod),
    *(nodes.Name, nodes.Getattr, nodes.Getitem, nodes.Call, nodes.Filter),
)
# What makes a whole template of each statement.
AROUND = {
    "if": "@{% endif %}",
    "elif": "{% if 1 %}@{% endif %}",
    "else": "{% if 1 %}@{% endif %}",
    "endif": "{% if 1 %}@",
    "for": "@{% endfor %}",
    "endfor": "{% for _ in [] %}@",
}
SEE_LIST = "In tinylm’s manual, docs/courses.md lists what a lesson can use."

_BRACES = re.compile(r"\\\{[{%]|\{\{(?:(?!\{\{).)*?\}\}|\{%(?:(?!\{%).)*?%\}", re.DOTALL)
_NAME = re.compile(r"(?<![\w.|\\\"'“‘])([A-Za-z_]\w*)(\(|\.[A-Za-z_])?")
_PARSER = Environment()


class LiveText:
    """Reads one lesson, in order."""

    def __init__(self, source: Source) -> None:
        self.trusted = source.text if source.is_builtin else ""  # our own Jinja needs no check
        self.has_statements = has_statements(source.text)
        self.variables: set[str] = set()

    def replace(self, text: str, hide: Callable[[str], str]) -> str:
        """Put `hide(jinja)` for each piece of Jinja. Other braces stay, and so do those after a backslash."""

        def replaced(found: re.Match[str]) -> str:
            if found[0][0] == "\\":
                return found[0][1:]
            return (
                hide(self.checked(found[0]))
                if self.is_meant(found[0]) and not _is_quoted(found)
                else found[0]
            )

        return _BRACES.sub(replaced, text)

    def is_in(self, text: str) -> bool:
        return any(self.is_meant(found[0]) and not _is_quoted(found) for found in _BRACES.finditer(text))

    def is_meant(self, braces: str) -> bool:
        inside = braces[2:-2].strip()
        if not braces.startswith("{{"):
            return self.has_statements and keyword_of(braces) in AROUND
        if inside in CONSTANTS or inside.partition("|")[0].strip() in self.variables:
            return True
        first = _NAME.match(inside)
        if first and first[2] and closest(first[1], FUNCTIONS | OBJECTS, 0.75):
            return True  # perhaps misspelt
        return any(use and name in FUNCTIONS | OBJECTS for name, use in _NAME.findall(inside))

    def checked(self, jinja: str) -> str:
        """The same, with any curly quotes around its strings made straight."""
        keyword = keyword_of(jinja)
        for attempt in (jinja, re.sub(r"[^\S\n]", " ", straightened(jinja))):
            try:
                tree = _PARSER.parse(AROUND.get(keyword, "@").replace("@", attempt))
            except (TemplateSyntaxError, RecursionError, ValueError):  # the last for thousands of digits
                continue
            if keyword == "for":
                self.variables |= {name.name for name in tree.find_all(nodes.Name) if name.ctx == "store"}
            if jinja not in self.trusted:
                for node in reversed(list(tree.find_all(nodes.Node))):  # a misspelt name before its use
                    self._check(node, jinja)
            return attempt
        raise Slip(
            jinja,
            "cannot be read.",
            "Check its quotes and brackets, or put \\ before it to show it as it is.",
        )

    def _check(self, node: nodes.Node, jinja: str) -> None:
        def require(name: str, known: Collection[str], otherwise: str = SEE_LIST) -> None:
            if name not in known:
                raise Slip(
                    jinja,
                    f"has the unknown name {quoted(name)}.",
                    did_you_mean(name, sorted(known), otherwise),
                )

        match node:
            case nodes.Name(name=name) if name in FIGURES and "figure(" in jinja:
                raise Slip(jinja, "lacks quotes.", f'Write figure("{name}").')
            case nodes.Name(name=name, ctx="load"):
                require(name, FUNCTIONS | OBJECTS | CONSTANTS | self.variables)
            case nodes.Getattr(attr=name):
                require(name, ATTRIBUTES)
            case nodes.Filter(name=name):
                require(name, FILTERS)
            case nodes.Call(node=nodes.Name(name="figure"), args=[nodes.Const(value=name), *_]):
                require(str(name), FIGURES, FIND_A_FIGURE)
        if not isinstance(node, SYNTAX) or not _is_harmless(node):
            raise Slip(jinja, "is more than a lesson may do.", SEE_LIST)


def has_statements(text: str) -> bool:
    """If none of them speaks of the model, they are another language's, which the lesson is talking about."""
    inside = " ".join(statements_in(text))
    uses = (name for name, use in _NAME.findall(inside) if use or name in CONSTANTS)
    return any(closest(name, FUNCTIONS | OBJECTS | CONSTANTS, 0.75) for name in uses)


def statements_in(text: str) -> list[str]:
    return [
        found[0]
        for found in _BRACES.finditer(text)
        if keyword_of(found[0]) in AROUND and not _is_quoted(found)
    ]


def _is_quoted(braces: re.Match[str]) -> bool:
    """Between backticks only a plain value is live, so that a lesson can show how a line is written."""
    is_in_code = braces.string.count("`", 0, braces.start()) % 2 == 1
    return is_in_code and not re.fullmatch(r"\{\{ *(?:[\w.]+|\w+\(\)) *\}\}", braces[0])


def keyword_of(jinja: str) -> str:
    return found[1] if (found := re.match(r"\{%-?\s*(\w+)", jinja)) else ""


def _is_harmless(node: nodes.Node) -> bool:
    """Jinja takes a string as an index, or as a filter's argument, to be the name of any attribute."""
    match node:
        case nodes.Getitem(arg=nodes.Const(value=int()) | nodes.Neg() | nodes.Slice()):
            return True
        case nodes.Getitem(arg=nodes.Getattr(node=nodes.Name(name="scene"), attr="last" | "position")):
            return True
        case nodes.Name(name=name, ctx="store"):
            return name not in FUNCTIONS | OBJECTS
        case nodes.Filter(args=arguments):
            return len(arguments) <= 1 and not (node.kwargs or node.dyn_args or node.dyn_kwargs)
        case nodes.Call(node=nodes.Name(name="part"), args=[nodes.Const(value="presenter.html"), _]):
            return not (node.kwargs or node.dyn_kwargs)
        case nodes.Call(node=nodes.Name(name=name)):
            return name in FUNCTIONS - {"part"} and not node.dyn_kwargs
        case nodes.Call(node=nodes.Getattr(attr=name)):
            return name in METHODS
    return not isinstance(node, nodes.Getitem | nodes.Call)
