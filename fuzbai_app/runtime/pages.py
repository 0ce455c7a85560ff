"""HTML from the templates in resources/templates. Every value is escaped, so users' words stay text."""

import jinja2

from fuzbai_app.runtime.folders import RESOURCES

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(RESOURCES / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def template(name: str) -> jinja2.Template:
    return _TEMPLATES.get_template(name)
