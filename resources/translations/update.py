"""Brings el.po up to date with the source: new messages are added untranslated, and unused ones are dropped."""

from pathlib import Path

from babel.messages import Catalog, extract, pofile

FOLDER = Path(__file__).resolve().parent
SOURCE = FOLDER.parents[1] / "benkar_app"


def messages_in_source() -> Catalog:
    catalogue = Catalog()
    for _file, _line, message, _comments, _context in extract.extract_from_dir(SOURCE):
        catalogue.add(message)
    return catalogue


def read(language: str) -> Catalog:
    with (FOLDER / f"{language}.po").open("rb") as file:
        return pofile.read_po(file)


if __name__ == "__main__":
    greek = read("el")
    greek.update(messages_in_source(), no_fuzzy_matching=True, update_creation_date=False)
    with (FOLDER / "el.po").open("wb") as output:
        pofile.write_po(output, greek, width=120, no_location=True, ignore_obsolete=True)
    print(
        "Untranslated:",
        *(repr(message.id) for message in greek if not message.string or message.string == ("", "")),
        sep="\n",
    )
