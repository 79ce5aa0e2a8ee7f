"""The places where a program fills in a value: `%d`, `{name}`, `$(ARG1)`, and ICU's choices of wording."""

import re
from collections.abc import Iterable

import regex

from lexbridge.models.privacy import redact

GAP = "…"
"""Stands for a value, so that the words on either side of it are not taken for a term."""

_NAME = r"[A-Za-z_][A-Za-z0-9_]*+"
_PERCENT = "|".join(
    [
        r"(?:\d{1,2}\$|\([\w.-]{1,60}\))?[-+#0']{0,3}(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?"
        r"(?:(?:hh?|ll?|[zjtL])?[diuoxXfeEgGcsrp](?![A-Za-z0-9_])|@)",  # printf
        r"\d{1,2}\$[a-zA-Z]{1,3}|#@\w+@|<\w+>[a-z]?",
        # Qt. `%50` and `%5'i` are percentages in Turkish.
        r"L?[1-9](?![0-9]|[.,][0-9]|['’][^\W\d])(?:%(?![A-Za-z0-9]))?",
        rf"{_NAME}(?:%(?![A-Za-z0-9]))?",
    ]
)
_BRACES = r"\{\{[^{}\n]{0,80}\}\}|\{(?: ?[$#@-]?[A-Za-z0-9_.\[\]]{0,60}(?:[:!,][^{}\n]{0,40})? ?)\}"
# A suffix such as 's goes with its value.
_SUFFIX = r"(?:['’][^\W\d_]{1,8}\b(?!['’])|s\b)?"
# Each starts with its sign, which lets the search skip to it.
_PATTERNS = {
    "{": re.compile(rf"[%$#]?(?:{_BRACES}){_SUFFIX}"),
    "%": re.compile(rf"%(?<![\d%]%)(?:{_PERCENT})(?:%(?:{_PERCENT}))*+{_SUFFIX}"),
    "$": re.compile(rf"\$(?:\({_NAME}\)|\[{_NAME}\]|\d\$|(?<![A-Z0-9]\$){_NAME}\$?){_SUFFIX}"),
    "#": re.compile(rf"#{_NAME}#"),
    "<": re.compile(r"<[A-Za-z]++_\w++>"),
    "&": re.compile(r"&(?<!\w&)[a-z][\w.-]{1,30};"),  # an entity of the document's own, such as &brandName;
}
_LONG_CAPITALS = re.compile(r"[A-Z][A-Z_]{9,}")
_LONG_NAME = re.compile(f"%({_LONG_CAPITALS.pattern})")
_CHOICE = re.compile(r"\{\s*+\w++\s*+,\s*+(?:plural|select|selectordinal)\s*+,")
_BRACE = re.compile(r"([{}])")
_DEEPEST_CHOICE = 20
_DIGIT = re.compile(r"\d")
_VALUE_REACH = 80


def without_placeholders(text: str) -> str:
    if "{" in text and _CHOICE.search(text):
        text = _last_choices(text)
    for sign, pattern in _PATTERNS.items():
        if sign in text:
            text = pattern.sub(_unless_label, text)
    return text


def is_label(name: re.Match[str] | regex.Match[str]) -> bool:
    """In `CARD_PASSWORD: 4821` and `$PIN: 4821`, only the name shows that the value is private."""
    after = name.string[name.end() : name.end() + _VALUE_REACH]
    return redact(name[0] + after) != redact(name[0]) + redact(after)


def _unless_label(name: re.Match[str]) -> str:
    may_be_label = len(name[0]) > 3 and _DIGIT.search(name.string, name.end(), name.end() + _VALUE_REACH)
    return name[0] if may_be_label and is_label(name) else GAP


def without_bare_names(texts: list[str], written: Iterable[str]) -> list[str]:
    """A long name in capitals that is a placeholder nearby, in `written`, is one without its sign too."""
    names = {name for text in written if "%" in text for name in _LONG_NAME.findall(text)}
    if not names:
        return texts
    return [_LONG_CAPITALS.sub(lambda word: GAP if word[0] in names else word[0], text) for text in texts]


def _last_choices(text: str) -> str:
    """Each ICU `plural` or `select` gives way to its `other` wording, which every language has."""
    levels = [[""]]  # for each open brace, its texts, and between them what the braces inside it gave
    for piece in _BRACE.split(text):
        if piece == "{" and len(levels) <= _DEEPEST_CHOICE:
            levels.append([""])
        elif piece == "}" and len(levels) > 1:
            parts = levels.pop()
            if _CHOICE.match("{" + parts[0]):
                wordings = {
                    (key.split() or [""])[-1]: value
                    for key, value in zip(parts[::2], parts[1::2], strict=False)
                }
                value = wordings.get("other", "{}")[1:-1].replace("#", GAP)
            else:
                value = "{" + "".join(parts) + "}"
            levels[-1] += [value, ""]
        else:
            levels[-1][-1] += piece
    return "{".join("".join(parts) for parts in levels)
