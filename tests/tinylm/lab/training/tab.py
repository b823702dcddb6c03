"""The training page in a tab, with the shell and the browser's storage played by Python."""

from base64 import b64decode
from urllib.parse import quote

from tests.tinylm.lab import drawn
from tinylm.lab import jobs, supplies
from tinylm.lab.link import read_link
from tinylm.lab.session import Session
from tinylm.lab.training import saved_runs

SMALL = {"layers": 1, "heads": 2, "width": 16, "context": 16, "batch": 4, "steps": 6}


def fields(**settings):
    return "&".join(f"field=train.{name}:{quote(str(value))}" for name, value in settings.items())


def forget_everything():
    """All that a worker holds."""
    for held in (jobs._jobs, supplies._kept, supplies._outbox, supplies._unstored):
        held.clear()
    saved_runs._opened.cache_clear()
    saved_runs._latest.cache_clear()


class Tab:
    def __init__(self):
        self.link = fields(**SMALL)
        self.storage = {}
        self.is_storage_blocked = False
        self.new_worker()

    def new_worker(self):
        forget_everything()
        self.session = Session(drawn.environment())

    def send(self, data=b"", **request):
        while True:
            reply = self.session.answer({"link": self.link, "page": "training", **request}, data)
            for name, encoded in reply.get("keep", {}).items():
                self.storage[name] = b64decode(encoded)
                if self.is_storage_blocked:
                    supplies.not_stored(name, b"")
            if not (wanted := reply.get("wants")) or wanted["kind"] != "kept":
                break
            supplies.was_kept(wanted["name"], self.storage.get(wanted["name"], b""))
        self.link = reply.get("link", self.link)
        for action in reply.get("next", ()):
            self.send(action=action)
        return reply

    def act(self, do, name="", value=""):
        return self.send(action={"do": do, "name": name, "value": str(value)})

    def choose(self, **settings):
        for name, value in settings.items():
            assert "refusal" not in self.act("set-training", name, value)

    def give(self, data, name="mine.txt"):
        return self.send(data, service="training-text", value=name)

    def work(self, until=lambda: False):
        """A yield at a time, so that where it stops does not depend on the clock."""
        while jobs.any_running() and not until():
            self.send(work=True)

    def train(self):
        assert "refusal" not in self.act("train", "anew")
        self.work()

    @property
    def model(self):
        return read_link(self.link).model

    def figure(self, name):
        reply = self.send(page=f"embed/{name}", regions=["r0"])
        return drawn.tree(reply["regions"]["r0"])

    def words(self, name):
        return drawn.words(self.figure(name))

    def kept(self, prefix):
        return [name for name, data in self.storage.items() if data and name.startswith(prefix)]
