"""`tinylm translate`: start a course's catalogue, or bring it up to date."""

import re
from io import BytesIO
from pathlib import Path

import click
from babel import Locale
from babel.messages import Catalog, Message
from babel.messages.plurals import get_plural
from babel.messages.pofile import write_po

from site_builder.course import Course, read_course
from site_builder.errors import closest, quoted
from site_builder.languages import Layers
from site_builder.languages.codes import ENGLISH, course_locale, lineage, parsed, suggestion, tag
from site_builder.languages.extraction import Original, originals
from site_builder.languages.files import FOLDER, catalogue_files, parsed_catalog, tidy_text
from site_builder.sources import web_folder

LIKENESS = 0.75  # of two messages, for one to be a rewording of the other

_HEADER = re.compile(r'\A(?:#.*\n|\n)*msgid ""\nmsgstr ".*"\n(?:".*"\n)*')


@click.command()
@click.argument("folder", metavar="COURSE", type=click.Path(path_type=Path))
@click.option("--language", metavar="CODE", help="Such as fr or pt-BR. By default, the one in site.toml.")
def translate(folder: Path, language: str | None) -> None:
    """Write out a course's text for translating. COURSE/locales/CODE.po keeps the translations it has."""
    course = read_course(folder)
    if not (locale := parsed(language) if language else course_locale(course)):
        raise click.ClickException(f"{quoted(language)} is not a language code. {suggestion(language or '')}")
    path = catalogue_files(course.folder).get(tag(locale), course.folder / FOLDER / f"{tag(locale)}.po")
    with course.in_use():  # its lessons may use its own models
        text, layers = updated(course, locale, path), _shipped(course, locale)
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{path.name}")
    draft.write_bytes(text.encode())
    draft.replace(path)
    layers.add(path, is_own=False)
    for warning in layers.warnings:
        click.echo(warning, err=True)
    done = "reworded" if locale.language == ENGLISH else "translated"
    click.echo(f"Wrote {path}: {len(layers.forms):,} of {len(layers.known):,} strings are {done}.")


def updated(course: Course, locale: Locale, path: Path) -> str:
    """Where the English has changed, the old translation is kept as fuzzy; where it has gone, as obsolete."""
    text = tidy_text(path) if path.exists() else ""
    catalog, faults = parsed_catalog(path, text)
    if faults:
        raise faults[0]  # writing the file anew would lose that entry
    for message in [each for each in catalog if each.id and not any(_forms(each))]:
        catalog.delete(message.id, message.context)
    header = found[0] if (found := _HEADER.match(text)) else _new_header(locale)
    catalog.mime_headers = [("Plural-Forms", _plural_forms(header, locale))]
    shipped, template = _shipped(course, locale), Catalog()
    for original in shipped.known.values():
        template[original.text] = _message(original, shipped.forms.get(original.text, ()))
    catalog.update(template, no_fuzzy_matching=True)  # Babel's own would offer "Habits" for "Hints"
    for message in catalog:
        message.flags &= {"fuzzy"}  # Babel takes "100% of" for a format
        if message.id and not any(_forms(message)):
            _offer_old_translation(message, catalog)
    body = BytesIO()
    write_po(body, catalog, width=0, omit_header=True, include_previous=True, include_lineno=False)
    return f"{header}\n{body.getvalue().decode().rstrip()}\n"


def _offer_old_translation(message: Message, catalog: Catalog) -> None:
    gone = {str(old.id): old for old in catalog.obsolete.values() if old.pluralizable == message.pluralizable}
    if near := closest(str(message.id), gone, LIKENESS):
        old = gone[near]
        message.string = old.string
        message.previous_id = [old.id] if isinstance(old.id, str) else list(old.id)
        message.flags.add("fuzzy")


def _shipped(course: Course, locale: Locale) -> Layers:
    layers = Layers(locale, originals(course))
    files = {} if course.is_builtin else catalogue_files(web_folder())
    for path in filter(None, map(files.get, lineage(locale))):
        layers.add(path, is_own=False)
    return layers


def _message(original: Original, shipped: tuple[str, ...]) -> Message:
    notes = [original.note, *(f"If left empty: {' '.join(form.split())}" for form in shipped)]
    return Message(
        (original.text, original.plural) if original.plural else original.text,
        locations=[(file, 0) for file in original.files],
        auto_comments=list(filter(None, notes)),
    )


def _forms(message: Message) -> list[str]:
    return [message.string] if isinstance(message.string, str) else list(message.string or ())


def _plural_forms(header: str, locale: Locale) -> str:
    stated = re.search(r"Plural-Forms: *(nplurals=[1-6];)", header)
    return f"{stated[1]} plural=0;" if stated else str(get_plural(locale))


def _new_header(locale: Locale) -> str:
    fields = {
        "Project-Id-Version": "tinylm",
        "Language": locale,
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": get_plural(locale),
    }
    return (
        "# Write each translation between the quotes after msgstr, and leave the msgid as it is.\n"
        "# Copy %(name)s, {{ … }}, {% … %}, <tags> and the addresses of links unchanged.\n"
        'msgid ""\nmsgstr ""\n' + "".join(f'"{name}: {value}\\n"\n' for name, value in fields.items())
    )
