"""Links as they arrive: frozen ones from version 1, and ones that were cut or changed on the way."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given

from tests.tinylm.lab.experiments import SEEDED, experiments
from tinylm import Address, InputError
from tinylm.lab.experiment import Experiment, Question
from tinylm.lab.link import read_link, write_link
from tinylm.lab.saved import fingerprint, read_file
from tinylm.sampling import Sampler

FROZEN = Path(__file__).parent / "version_1"  # never rewrite these: they stand for links that readers hold
LINK = (FROZEN / "link.txt").read_text().strip()
MEANT = Experiment(
    model="readable",
    text="The “cat” sat on",
    written=(0,),
    edits={
        "readable": {Address("embedding", (2, 1)): 1.5, Address("embedding", (3, 0)): -0.25},
        "tiny": {Address("embedding", (1, 0)): 2},
    },
    off=frozenset({Address("blocks.0.attention.mixed", (0,))}),
    sampler=Sampler(0.7, 5, 0.9, 42),
    greedy=False,
    token=2,
    choices={"head": 1},
    question=Question(Address("logits", (3, 20)), (0,)),
)


def test_version_1_still_opens():
    assert read_link(LINK) == MEANT
    assert read_file((FROZEN / "experiment.json").read_bytes()) == MEANT
    short = read_link((FROZEN / "short_link.txt").read_text().strip())
    assert short == replace(MEANT, edits={}, needs={"readable": fingerprint(MEANT, "readable")})


def test_a_cut_anywhere_after_the_text_is_noticed():
    for end in range(LINK.index("&until") + 2, len(LINK)):
        with pytest.raises(InputError):
            read_link(LINK[:end])


@pytest.mark.parametrize("last", ["model=read", "The%", "The%2", "%E2", "%E2%80"])
def test_a_cut_inside_a_name_or_a_character_is_noticed(last):
    with pytest.raises(InputError):
        read_link(LINK[: LINK.index(last) + len(last)])


@SEEDED
@given(experiments)
def test_a_link_that_lost_its_last_field_says_so(experiment):
    link = write_link(replace(experiment, greedy=False))
    with pytest.raises(InputError, match="end of this link is missing"):
        read_link(link.rpartition("&")[0])


def test_a_link_edited_by_hand_opens():
    edited = LINK.replace("sat%20on", "ran+on").replace("&pick=random", "") + "&seed=7"
    sampler = replace(MEANT.sampler, seed=7)
    assert read_link(edited) == replace(MEANT, text="The “cat” ran on", greedy=True, sampler=sampler)
    assert read_link("#v=1&temperature=2").sampler.temperature == 2


@pytest.mark.parametrize("arrived", [LINK + ".", LINK + ").", LINK.replace("&", "&amp;")])
def test_what_mail_does_to_a_whole_link_is_undone(arrived):
    assert read_link(arrived) == MEANT


@pytest.mark.parametrize("field", ["needs=tiny:12", "needs=tiny", "until=x", "v=0"])
def test_a_field_that_makes_no_sense_is_named(field):
    with pytest.raises(InputError, match=field):
        read_link(field)
