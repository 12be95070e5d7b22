"""A lesson's text as HTML: emphasis, lists and $formulas$. HTML, links and pictures stay as they were typed."""

import html
import re
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from bpnn.teaching.course.glossary import DEFINITIONS, MENTION, term_of

MAX_FORMULA = 400
_MACRO = re.compile(r"\\(def|new|Declare)")  # a macro can grow without end
_TERM_HTML = r'<button class="term"(?:(?!</span>).)*</span>'
_BEFORE_A_STOP = re.compile(
    r'<math display="inline">(?:(?!</math>).)*</math>(?:[.,:;?]|\xa0=\xa0[−\d.]+)'
    rf"|(?:<strong>{_TERM_HTML}</strong>|{_TERM_HTML})[.,:;?]"
)
_TAGS = {"math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mfrac", "msqrt", "mroot", "msub", "msup"}
_TAGS |= {"msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"}
_ATTRIBUTES = {
    "display",
    "displaystyle",
    "mathvariant",
    "stretchy",
    "fence",
    "form",
    "accent",
    "linethickness",
    "width",
}
_TERM = Markup(
    '<button class="term" popovertarget="{id}">{mention}</button>'
    '<span class="definition" popover id="{id}"><b>{term}</b> {definition}</span>'
)


def _as_mathml(element: Element) -> Markup:
    """The converter's own output would let \\text{<script>} and \\href through."""
    tag = element.tag if element.tag in _TAGS else "mrow"
    attributes = [Markup(' {}="{}"').format(*pair) for pair in element.items() if pair[0] in _ATTRIBUTES]
    inside = [escape(html.unescape(element.text or "")), *map(_as_mathml, element)]
    return Markup(f"<{tag}{''.join(attributes)}>{''.join(inside)}</{tag}>")


def _formula(_: Any, tokens: Sequence[Token], at: int, *__: Any) -> str:
    from latex2mathml.converter import convert_to_element  # slow to import, and most pages show no formula

    latex, display = tokens[at].content, "inline" if tokens[at].type == "math_inline" else "block"
    try:
        if len(latex) <= MAX_FORMULA and not _MACRO.search(latex):
            return str(_as_mathml(convert_to_element(latex.replace("−", "-"), display=display)))
    except Exception:  # it has a dozen kinds of error for a broken formula, and no common one
        pass
    return f"<code>{escape(latex)}</code>"


def _words(_: Any, tokens: Sequence[Token], at: int, __: Any, text: dict[str, Any]) -> str:
    """A term's first mention in each text opens its definition, unless it is in quotes, as a button's name is."""
    parts, is_quoted = [], False
    for number, part in enumerate(MENTION.split(tokens[at].content)):
        if number % 2 and not is_quoted and "id" in text and (term := term_of(part)) not in text["seen"]:
            text["seen"].append(term)
            id = f"term-{text['id']}-{len(text['seen'])}"
            parts.append(_TERM.format(id=id, mention=part, term=term, definition=DEFINITIONS[term]))
        else:
            parts.append(escape(part.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")))
            is_quoted = part.rfind("“") > part.rfind("”") or (is_quoted and "”" not in part)
    return "".join(parts)


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("zero", {"breaks": True}).enable(["emphasis", "list", "newline", "escape", "backticks"])
    markdown.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        markdown.add_render_rule(kind, _formula)
    markdown.add_render_rule("text", _words)
    return markdown


@lru_cache(maxsize=1000)
def paragraphs(text: str) -> Markup:
    rendered = _markdown().render(text, {"id": zlib.crc32(text.encode()), "seen": []})
    return Markup(_BEFORE_A_STOP.sub(r'<span class="with-its-stop">\g<0></span>', rendered))


@lru_cache(maxsize=1000)
def phrase(text: str) -> Markup:
    """For a button, which cannot hold the glossary's own."""
    return Markup(_markdown().renderInline(text, {}))
