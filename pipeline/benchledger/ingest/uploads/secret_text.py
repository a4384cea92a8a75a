"""Finds tokens, keys and passwords in text, and blanks them.

It works on bytes, so also in a file that cannot be read. Each byte of a secret becomes `*`: all
else stays in its place, and blanking again changes nothing.
"""

import functools
import re
from collections.abc import Callable, Iterator


def _after(end: bytes, starts: bytes) -> bytes:
    """Looks back from `end` for one of the words, which a `_` or a `-` may part from it."""
    looks = (b"(?<=%b%b%b)" % (each, gap, end) for each in starts.split() for gap in (b"[_-]", b""))
    return b"(?:%b)" % b"|".join(looks)


_KEYS = _after(b"key", b"api access secret private account auth license master")
_TOKENS = _after(
    b"token",
    b"hf hub api auth access refresh bearer session security secret private upload admin github"
    b" gitlab gh",
)
# Most tokens here are a language model's, so under any other name only the value tells.
_LIKE_A_TOKEN = rb"""(?:=|[\\"']*: ?(?=\S{0,40}\d))[\\"']*(?!\d+\b)[\w.+/=-]{12}"""
# After a prompt or a daemon's name comes a sentence, which may be a test's.
_NO_SENTENCE = rb"""(?!:[ \t]*+[^\s"']++[ \t]++[^\s#])"""
_WORD = rb"""(?:'|\\?"(?![,:\]}]))?([^\s"'\\$]+)"""
_NAME_ENDS = rb"""(?=s?[\\"':= \t\x1b])"""
# Each pattern stands under a quick search for words that it needs. A secret follows these,
_NAMES = {
    "key": rb"key%b%bs?" % (_NAME_ENDS, _KEYS),
    "token": rb"token(?!s)%b(?:%b|(?<=--token)|(?=%b))" % (_NAME_ENDS, _TOKENS, _LIKE_A_TOKEN),
    "passw|passphrase|sshpass": rb"pass(?:word|phrase|wd(?!:)|(?<=sshpass)(?==))" + _NO_SENTENCE,
    "secret": rb"secret" + _NO_SENTENCE,
    "authorization": rb"""authorization(?==|[\\"']*: ?[\\"']*(?:bearer|basic|token) )""",
}
# and is the group of these.
_SHAPES = {
    "://": rb"""://(?:[\w.%+-]*+:(?!\d+[/?,;])([^\s"'\\<>]{1,500})@(?!sha256)|([\w-]{20,500}+)@)""",
    "sig=|signature=": rb"sig(?:(?<=[?&]sig)|(?<=-sig)nature)=([\w%+/=-]{16,})",
    "hf_": rb"hf_(?<![a-z]hf_)([a-z0-9]{20,})",
    "gh[pousr]_|github_pat_": rb"(?:gh[pousr]|github_pat)_(?=[a-z0-9]{20})(\w+)",
    "sk-|glpat-|nvapi-|xox[abp]-": (
        rb"-(?:(?<=\bsk-)(?=[\w-]{0,60}[a-z0-9]{20})|(?<=glpat-)|(?<=nvapi-)|(?<=xox[abp]-))"
        rb"([\w-]{20,})"
    ),
    "private key": (
        rb"begin [a-z ]{0,12}private key-----(?:\s++(?:proc-type|dek-info): .{0,80}+){0,2}"
        rb"""((?:(?:\s|\\[rn])++[a-z0-9+/=]++(?=[\r\n"]|\\[rn]|\Z))++)"""
    ),
    "sshpass": rb"""sshpass -p ?%b""" % _WORD,
    "ipmitool": rb"""ipmitool [^\n|;]{0,200}?(?<= )-p (?!623\b)%b""" % _WORD,
    'key""': rb"""key%b"": ?""([^"\r\n]+)""" % _KEYS,  # JSON in a cell of a CSV
    "headers\\.": rb"""headers\.[\w-]+=%b""" % _WORD,
    "curl ": rb"""curl [^\n|;]{0,500}?(?<= )(?:-u|--user) ["']?[\w.@-]*:%b""" % _WORD,
}
_PLACEHOLDER = re.compile(rb"<[a-z_ -]+>")
_FLAG = re.compile(rb"--[\w-]*\Z")
_GAP = rb"(?:[ \t]|\x1b\[[\d;]*m)*+"
_ASSIGNS = re.compile(rb"""(\\*["'])?%b[:=]%b(?:some\()?""" % (_GAP, _GAP))
_FOLLOWS_A_FLAG = re.compile(rb"""(\\*["']),\s*|=|[ \t]+(?:\\\r?\n[ \t]*)?""")
_IN_A_LIST = re.compile(rb"\s*[\[,]\s*")
# The name may stand inside a JSON string, such as generated text, whose closing quote must stay.
_INNER_QUOTE = rb'"(?![\s,:\]}]|\Z)'
# A value may be cut off, so none needs its closing quote.
_JSON_STRING = re.compile(rb'\s*"((?:[^"\\\r\n]|\\.)*+)')
_QUOTED = re.compile(
    rb"""%b((?:[^"\\\r\n]|\\.)*+)|(?:\\\\)*\\"((?:[^"\\\r\n]|\\[^"\n])*+)"""
    rb"""|'((?:[^'"\\\r\n]|\\.|%b)*+)""" % (_INNER_QUOTE, _INNER_QUOTE)
)
_BARE = re.compile(
    rb"(?!(?:none|null|true|false)\b|--|\$)"
    rb"""((?:bearer |basic |token )?[^\s\0\x1b"'\\,;|()\[\]{}]+)"""
)
# A header of any name may hold a key, so all their values go. YAML may fold a line anywhere.
_FOLD = rb"(?:\s|\\[n\r\n ])*+"
_HEADERS = re.compile(
    rb"""headers(?:\\*"+|')?%b[:=]%b(?:\{|\[%b\[)%b(?=(""|\\*"|'))""" % ((_FOLD,) * 4)
)
_YAML_HEADERS = re.compile(rb"(?m)^( *)headers:\r?\n((?:\1 +.*\n?)++)")
_YAML_VALUE = re.compile(rb"(?m)^ +(?:[\w-]+: +)?([^\r\n]+)")
_HEADER_FLAG = re.compile(rb"--headers?(?=[\s=\"])")
_SHORT_HEADER_FLAG = re.compile(rb"-h(?<=\s-h)(?=\s)")
# Not `n1:8`, which mpirun takes after its `-H`.
_HEADER_ARGUMENT = re.compile(
    rb"""(?:=|(?:",)?(?:\s++(?=["'])|(?:[ \t]|\\\r?\n)++))"""
    rb"""(?:(')|(\\?"))?\w[\w-]*[:=](?!\d{1,3}[\s,'"\\]|//)"""
    rb"""(?(1)\s*((?:[^'"\\\r\n]|\\.|(?<= )\r?\n)*+)'?"""
    rb"""|(?(2) ?((?:[^"\\\r\n]|\\[^"\n])*+)(?:\\?")?|([^\s"'\\]++)))"""
)
_HEADER_WORDS = "header|aiperf"
_ANY_WORDS = "|".join([*_NAMES, *_SHAPES, _HEADER_WORDS])
# Where in the bytes the ASCII letters of UTF-16 and UTF-32 are, as PowerShell writes logs.
_WIDE = (slice(0, None, 2), slice(1, None, 2), slice(0, None, 4), slice(3, None, 4))


def blank_text(data: bytes) -> bytes:
    for letters in (slice(None), *(_WIDE if b"\0" in data else ())):
        if spans := list(_secrets(data[letters].lower())):
            whole, part = bytearray(data), bytearray(data[letters])
            for start, end in spans:
                part[start:end] = re.sub(rb"[^\r\n]", b"*", part[start:end])
            whole[letters] = part
            data = bytes(whole)
    return data


@functools.cache
def _finder(words: str) -> Callable[[str], bool]:
    """Nearly every file has none of the words, and pydantic finds that 10 times as fast as `re`."""
    from pydantic_core import SchemaValidator, core_schema  # queries import this through the inbox

    return SchemaValidator(core_schema.str_schema(pattern=words)).isinstance_python


@functools.cache
def _searches() -> list[tuple[Callable[[str], bool], re.Pattern[bytes], bool]]:
    return [
        (_finder(words), re.compile(pattern), patterns is _NAMES)
        for patterns in (_NAMES, _SHAPES)
        for words, pattern in patterns.items()
    ]


def _secrets(text: bytes) -> Iterator[tuple[int, int]]:
    for value in _matches(text):
        if not _PLACEHOLDER.fullmatch(value[value.lastindex or 0]):
            yield value.span(value.lastindex or 0)


def _matches(text: bytes) -> Iterator[re.Match[bytes]]:
    letters = text.decode("latin-1")
    if not _finder(_ANY_WORDS)(letters):
        return
    for has_words, pattern, is_a_name in _searches():
        position = 0 if has_words(letters) else len(text)
        while found := pattern.search(text, position):
            position = found.end()
            for value in _values(text, found) if is_a_name else [found]:
                position = value.end()
                yield value
    if _finder(_HEADER_WORDS)(letters):
        yield from _header_values(text)


def _header_values(text: bytes) -> Iterator[re.Match[bytes]]:
    for found in _HEADERS.finditer(text):
        yield from _series(_header_pair(found[1]), text, found.end())
    if b"headers:" in text:
        for block in _YAML_HEADERS.finditer(text):
            yield from _YAML_VALUE.finditer(text, *block.span(2))
    for flag in (_HEADER_FLAG, *([_SHORT_HEADER_FLAG] if b"aiperf" in text else ())):
        for found in flag.finditer(text):
            yield from _series(_HEADER_ARGUMENT, text, found.end())


@functools.lru_cache(maxsize=16)
def _header_pair(quote: bytes) -> re.Pattern[bytes]:
    """A name and its value, in the quotes of Python, JSON, JSON in a string, or JSON in a CSV."""
    parts = {
        b"quote": re.escape(quote),
        b"escape": rb"\\" * (quote.count(b"\\") + 1),
        b"fold": _FOLD,
    }
    return re.compile(
        rb"(?:%(fold)b[][,])*+%(fold)b%(quote)b%(fold)b[\w.-]+%(quote)b%(fold)b[:,]%(fold)b%(quote)b"
        rb"((?:%(escape)b(?:%(escape)b|%(quote)b)|(?!%(quote)b)(?:\\(?s:.)|[^\"\\\r\n]|\r?\n  ))*+)"
        rb"(?:%(quote)b)?" % parts
    )


def _series(pattern: re.Pattern[bytes], text: bytes, position: int) -> Iterator[re.Match[bytes]]:
    while found := pattern.match(text, position):
        yield found
        position = found.end()


def _values(text: bytes, name: re.Match[bytes]) -> Iterator[re.Match[bytes]]:
    is_flag = _FLAG.search(text[max(0, name.start() - 34) : name.start()])
    link = (_FOLLOWS_A_FLAG if is_flag else _ASSIGNS).match(text, name.end())
    if link is None:
        return
    quoted, position = _JSON_STRING if link[1] == b'"' else _QUOTED, link.end()
    if text.startswith(b"[", position):
        while (gap := _IN_A_LIST.match(text, position)) and (each := quoted.match(text, gap.end())):
            yield each
            position = each.end() + (2 if text.startswith(b"\\", each.end()) else 1)
    elif value := quoted.match(text, position) or (not link[1] and _BARE.match(text, position)):
        yield value
