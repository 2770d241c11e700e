"""Plain text as LaTeX, and how wide it will be."""

import re
import unicodedata
from functools import lru_cache

_ESCAPES = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    # After a row's end, a bare [ or * would be read as an argument of \\.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "²": r"\texttwosuperior{}",
    "−": "$-$",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "§": r"\S{}",
    "¶": r"\P{}",
    "∞": r"$\infty$",
    "°": r"\textdegree{}",
    "–": r"\textendash{}",
    "…": r"\dots{}",
    "’": "'",
}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho - sigma tau upsilon phi "
    "chi psi omega"
)
_ESCAPES |= {chr(ord("α") + offset): f"$\\{name}$" for offset, name in enumerate(_GREEK.split()) if name != "-"}
_NOT_IN_PDFLATEX = "ĦħĸĿŀŉŦŧſ"
_ONLY_IN_T1 = "ÐÞðþĄąĐđĘęĮįŊŋŲų"  # which is not the font encoding of every journal's class

# In ems of Computer Modern, which is wider than Times. Any other character counts as a lower-case letter.
_CHARACTERS_BY_WIDTH = {
    0.28: "ijl.,:;'![]|",
    0.34: " -f",
    0.4: "trsI()",
    0.5: "0123456789acegozv/*–†‡§°",
    0.78: "ABCDEFGHJKLNOPQRSTUVXYZw+−±×=<>&@",
    0.85: "m%#",
    1.1: "MW…∞",
}
_WIDTHS = {character: ems for ems, characters in _CHARACTERS_BY_WIDTH.items() for character in characters}
_LETTER_WIDTH = 0.56
_CODE_POINT_WIDTH = 5.3  # of "(U+8868)"


def _escaped(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if unicodedata.category(character)[0] in "CZ":
        return " "
    if character in _ONLY_IN_T1:
        return rf"{{\ifdefined\Umathcode\else\fontencoding{{T1}}\selectfont\fi {character}}}"
    if character.isascii() or ("À" <= character <= "ž" and character not in _NOT_IN_PDFLATEX):
        return character
    # pdfLaTeX stops at a character that it has no glyph for; XeLaTeX and LuaLaTeX take it as it is.
    return rf"\ifdefined\Umathcode{{}}{character}\else(U+{ord(character):04X})\fi{{}}"


def escape(text: str) -> str:
    return re.sub("-(?=-)", "-{}", "".join(map(_escaped, text)))


@lru_cache(maxsize=4096)  # a table measures each cell at several sizes of type
def text_width(text: str) -> float:
    """A generous estimate, in ems."""
    return sum(map(_character_width, text))


def markup_width(markup: str) -> float:
    """The same for a user's LaTeX. A citation counts as a number, and any other command as a capital letter."""
    text = re.sub(r"\\cite\w*(\[.*?\])*\{(.*?)\}", lambda cite: "[00]" * len(cite[2].split(",")), markup)
    text = re.sub(r"\\[A-Za-z]+\s*", "X", text)
    return text_width(re.sub(r"[${}^_\\]", "", text))


def _character_width(character: str) -> float:
    if character in _WIDTHS:
        return _WIDTHS[character]
    if "(U+" in _escaped(character):
        return _CODE_POINT_WIDTH
    return _WIDTHS["A"] if character.isupper() else _LETTER_WIDTH
