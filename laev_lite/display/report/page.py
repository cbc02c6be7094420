"""The report as one web page that needs no other file, no script and no connection."""

import base64
import re
from collections.abc import Sequence
from functools import cache

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from .parts import Section

_FIGURES = re.compile(r"[-–<>%.,()\d\se+]*(?:to[-.,\d\se+]*\))?|Yes|reference")


def _is_figures(column: pd.Series) -> bool:
    return all(_FIGURES.fullmatch(cell) for cell in column)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("laev_lite.display", "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "kind": lambda part: type(part).__name__,
        "base64": lambda content: base64.b64encode(content).decode("ascii"),
        "alignments": lambda table: [
            "figures" if _is_figures(c) else "words" for _, c in table.items()
        ],
        "minus": lambda text: re.sub(r"(?<![\de])-(?=\d)", "−", text),
    }
    return environment


def as_page(title: str, subtitle: str, rule: str, sections: Sequence[Section]) -> str:
    template = _environment().get_template("page.html")
    return template.render(title=title, subtitle=subtitle, rule=rule, sections=sections)
