"""Brings el.po up to date with the source: new messages are added untranslated, and unused ones are dropped."""

import ast
from pathlib import Path

from babel.messages import Catalog, pofile

FOLDER = Path(__file__).resolve().parent
SOURCE = FOLDER.parents[1] / "benkar_app"


def messages_in_source() -> Catalog:
    """From the syntax tree, because Babel's extractor does not see a call inside an f-string."""
    catalogue = Catalog()
    for path in sorted(SOURCE.rglob("*.py")):
        calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            texts = [argument.value for argument in call.args[:2] if isinstance(argument, ast.Constant)]
            if texts and ast.unparse(call.func) in ("_", "N_", "ngettext"):
                catalogue.add(texts[0] if len(texts) == 1 else tuple(texts))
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
