"""Addresses as they may be shown or stored: without credentials, and without a query."""

import re

# A password may hold `/`, `?` or `@`, so only a port tells `host:` from `user:`.
_CREDENTIALS = re.compile(r"(?s)(?<=://)(?:[^/?:\[]*:(?!\d*(?:[/?]|$)).*|[^/?]*)@")
_SCP_CREDENTIALS = re.compile(r"(?s)^[^/@:]+:(?!//).*@(?=[\w.-]+:)")
# In a sentence an address ends at a space, less the punctuation before that.
_IN_A_SENTENCE = re.compile(r"""(?<![^\s'"`(<])[\w.+@-]+:\S*[^\s'"`)>:;,.]""")


def public_address(address: str) -> str:
    """Of a URL, or git's `user@host:path`. A file's path is left as it is."""
    if ":" not in address or address.startswith(("/", "file://")):
        return address
    return _SCP_CREDENTIALS.sub("", _CREDENTIALS.sub("", address)).partition("?")[0]


def with_public_addresses(text: str) -> str:
    """For a message that another program or an older version wrote."""
    return _IN_A_SENTENCE.sub(lambda found: public_address(found[0]), text)
