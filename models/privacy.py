"""Recognises private values by their shape: long numbers, codes, addresses and secrets.

They are taken out of text before it is tokenised, which would cut them into pieces that look harmless.
"""

import re
import string

MIN_DOCUMENTS = 2
"""By default, a word is published only if so many lines or documents hold it."""
GAP = "*"
"""Stands where a value was. It is punctuation, so the words on either side do not become neighbours."""

# A letter or digit, except in the scripts that write an address with no space around it.
_LETTER = r"[^\W\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7af]"
# Cleaning leaves `…` for a placeholder, which may stand inside an address: `example.com/{id}/name`.
_TAIL = rf"(?:(?:{_LETTER}|[!-~…])*(?:{_LETTER}|/))?"
_NAME = rf"(?:{_LETTER}|[.+%'…-])"
_DOMAINS = "com|org|net|edu|gov|mil|info|biz|io|local|internal|corp|(?:co|ac|go|or)\\.[a-z]{2}"
_ADDRESS = re.compile(
    rf"""
      (?<!{_NAME}) (?:
          {_NAME}* [@＠] (?={_LETTER})                      # mail, or a user's handle
        | {_NAME}+ :// | www\.
        | {_NAME}+ \. (?: (?:{_DOMAINS}) (?![a-z]) | [a-z]{{2,}} / )
        | (?: [a-z]:\\ | \\\\ | ~?/{_NAME}+/ )              # a file's path
        | (?: [0-9a-f]{{1,4}} ::? ){{3}}                    # IPv6, or a network card
      ) {_TAIL}
    | (?<=[a-z…]=) {_TAIL}                                  # a setting's value
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MAY_BE_ADDRESS = re.compile(r"[@＠.:/\\=]\S")

_COMPOUND = re.compile(r"[A-Za-z\d]+(?:[-_+!#$%&*^~]+[A-Za-z\d]+)*")
_CODE = re.compile(
    r"""
      \d{5}
    | [A-Za-z]\d{4} | [A-Z]{2}[-_#](?!19|20)\d{4}           # AB1234, SKU-4412
    | [A-Za-z]{5}\d{3}                                      # admin123
    | (?:\d[A-Za-z]{1,20}){2}\d | (?:[A-Za-z]\d{1,4}){2}[A-Za-z]   # X7K9P2, but not H5N1
    | (?<![A-Za-z\d]) (?=[A-Za-z\d]{8}) [A-Za-z\d]*? [A-Za-z]\d+[A-Za-z]   # Passw0rd, but not B2B
    | \d[!#$%&*^~]+[A-Za-z] | [a-z][!#$%&*^~]+\d
    | (?<![A-Za-z]) (?:[A-Z]*[a-z]+(?=[A-Z])){4}            # capitals at random
    | [A-Za-z\d]{40}
    | (?:[A-Z\d]{4}-){2}[A-Z\d]{4} | [A-Z\d]{5}-[A-Z\d]{5}-[A-Z\d]{5}   # a licence key
    """,
    re.VERBOSE,
)

_SEPARATOR = r"(?:[.,/]|\)?[^\S\n]?(?:[-\u2010-\u2015\u2212－][^\S\n]?)?\(?)"
_DIGITS = re.compile(rf"\d(?:{_SEPARATOR}\d)*")
_LONG_NUMBER = re.compile(r"(?:\d\D{0,5}){7}|(?:\d{1,3}\.){3}\d")
_YEAR = r"(?:1\d|20)\d\d"
_YEARS = re.compile(rf"(?:\d\d?\D+)?{_YEAR}(?:\D+(?:{_YEAR}|\d\d?))?")
_IBAN = re.compile(r"(?<=[A-Z]{2})\d\d(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3}(?![A-Za-z]))?")
_LABEL = re.compile(
    r"(?:pass(?:word|code|wort|phrase)|\b(?:pin|otp|cv[vc]|sandi|senha)\b|mot de passe|contraseña|wachtwoord"
    r"|пароль|كلمة (?:المرور|السر)|비밀번호|密码|密碼|パスワード|mật khẩu)\S*\s*(?:\S+\s+){0,2}$",
    re.IGNORECASE,
)
_LABEL_REACH = 40
_JOINED = string.ascii_letters + string.digits + "-_+#$%&@./:=?~"
_LONGEST_CODE = 300
_CHUNK = re.compile(r"\S+")
# Most text is plain words, which need none of the patterns above.
_PLAIN_WORDS = re.compile(r"(?:[A-Z]?+[^\W\dA-Z_]{1,38}+(?: |\Z))+")
_AROUND_A_WORD = ".,;:!?()[]\"'“”،"


def is_private(text: str) -> bool:
    """Whether a word, term or sentence holds a private value."""
    return not _PLAIN_WORDS.fullmatch(text) and redact(text) != text


def redact(text: str) -> str:
    """The text with `GAP` in place of each private value."""
    return _CHUNK.sub(lambda chunk: redact_chunk(chunk[0]), redact_spans(text))


def redact_spans(text: str) -> str:
    """The first step of `redact`: values that hold spaces, or that the words before them give away."""
    kept: list[str] = []
    done = 0
    for digits in _DIGITS.finditer(text):
        if digits.start() >= done and (span := _private_span(text, digits)):
            kept += text[done : span[0]], GAP
            done = span[1]
    return "".join([*kept, text[done:]]) if kept else text


def redact_chunk(chunk: str) -> str:
    """The second step, for a run of text between spaces. A tokeniser need only do it once for each."""
    if _MAY_BE_ADDRESS.search(chunk):
        chunk = _ADDRESS.sub(GAP, chunk)
    word = chunk.strip(_AROUND_A_WORD)
    if word.isalpha() and len(word) < 40 and (word[1:].islower() or word.isupper()):
        return chunk
    return _COMPOUND.sub(_unless_code, chunk)


def _private_span(text: str, digits: re.Match[str]) -> tuple[int, int] | None:
    start, end = digits.span()
    if end - start > 6 and not _YEARS.fullmatch(digits[0]) and _LONG_NUMBER.search(digits[0]):
        return _whole_code(text, start, end)
    if start and text[start - 1].isalpha():
        if account := _IBAN.match(text, start):
            return start - 2, account.end()
    elif end - start < 3 or _YEARS.fullmatch(digits[0]):
        return None
    first, last = _whole_code(text, start, end)
    return (first, last) if _LABEL.search(text, max(0, first - _LABEL_REACH), first) else None


def _whole_code(text: str, start: int, end: int) -> tuple[int, int]:
    """With what is joined to the digits, so that no half of a code or an address is left."""
    before = text[max(0, start - _LONGEST_CODE) : start]
    after = text[end : end + _LONGEST_CODE]
    joined_after = after.removesuffix(after.lstrip(_JOINED)).rstrip(".?:")
    return start - len(before) + len(before.rstrip(_JOINED)), end + len(joined_after)


def _unless_code(compound: re.Match[str]) -> str:
    return GAP if _CODE.search(compound[0]) else compound[0]
