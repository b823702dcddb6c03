"""Draw the site's pages without a browser, and read them back as trees."""

from functools import cache
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, SubElement

from site_builder.templates import PAGES, site_environment
from tinylm.lab.actions import ACTIONS
from tinylm.lab.experiment import Experiment
from tinylm.lab.page import Page
from tinylm.lab.scene import Scene

BAR = ("stages", "flags", "next", "models", "reset", "why", "announcement")
VOID = ("input", "br", "hr", "meta", "link", "img")

environment = cache(site_environment)


def act(experiment, action, name="", value=""):
    return ACTIONS[action](experiment, name, value)


def page(experiment: Experiment, name="index") -> Page:
    return Page(environment(), Scene(experiment), name)


def lesson(experiment, name):
    whole = page(experiment, name).whole()
    return str(whole["opening"]) + str(whole["main"])


def everything(experiment):
    """Every lesson, and the regions around them."""
    around = "".join(map(page(experiment).region, BAR))
    return around + "".join(lesson(experiment, name) for name in PAGES)


def figure(experiment, name):
    return tree(page(experiment).figure(name))


class _TreeParser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("root")]

    def handle_starttag(self, tag, attrs):
        element = SubElement(self.open[-1], tag, {name: value or "" for name, value in attrs})
        if tag not in VOID:
            self.open.append(element)

    def handle_endtag(self, tag):
        if tag not in VOID:
            assert self.open.pop().tag == tag, f"</{tag}> closes something else"

    def handle_data(self, data):
        parent = self.open[-1]
        if len(parent):
            parent[-1].tail = (parent[-1].tail or "") + data
        else:
            parent.text = (parent.text or "") + data


def tree(html) -> Element:
    """Parse HTML, and insist that its tags are balanced."""
    parser = _TreeParser()
    parser.feed(str(html))
    parser.close()
    (root,) = parser.open
    return root


def words(element):
    return " ".join("".join(element.itertext()).split())


def having(root, attribute):
    return root.findall(f".//*[@{attribute}]")


def of_class(root, name):
    return [element for element in root.iter() if name in element.get("class", "").split()]
