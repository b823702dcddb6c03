import re

from site_builder.assets import Assets


def test_a_name_follows_the_content() -> None:
    assets = Assets()
    first, same, other = (assets.add("site.js", data) for data in [b"1", b"1", b"2"])
    assert re.fullmatch(r"assets/site\.[0-9a-f]{12}\.js", first)
    assert first == same != other
    assert assets.files == {first: b"1", other: b"2"}
