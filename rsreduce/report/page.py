"""report.html: one page that needs no other file and no network."""

import base64
from pathlib import Path
from typing import Any

import jinja2


def html_page(**content: Any) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    return environment.from_string(Path(__file__).with_name("page.html").read_text(encoding="utf-8")).render(content)
