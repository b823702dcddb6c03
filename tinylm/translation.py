"""The one door that reader-facing text goes through on its way to a page."""

from typing import Protocol


class Catalogue(Protocol):
    """The part of `gettext.GNUTranslations` that is used."""

    def gettext(self, message: str, /) -> str: ...

    def ngettext(self, singular: str, plural: str, count: int, /) -> str: ...


_catalogue: Catalogue | None = None


def install(catalogue: Catalogue | None) -> None:
    """Translate with this catalogue from now on. None means English."""
    global _catalogue
    _catalogue = catalogue


def translatable(text: str) -> str:
    """Mark text that is defined here and translated where it is shown."""
    return text


def gettext(text: str) -> str:
    return _catalogue.gettext(text) if _catalogue and text else text


def ngettext(singular: str, plural: str, count: int) -> str:
    if _catalogue:
        return _catalogue.ngettext(singular, plural, count)
    return singular if count == 1 else plural
