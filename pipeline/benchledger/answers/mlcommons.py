"""What MLCommons' messaging rules ask to be said beside its results."""

import re

from benchledger.core.connection import Record

DERIVED = (
    "* Derived from MLPerf results, and not an MLPerf metric."
    " Result not verified by MLCommons Association."
)
UNOFFICIAL = "Unofficial results. Result not verified by MLCommons Association."
TRADEMARK = (
    "The MLPerf name and logo are registered and unregistered trademarks of MLCommons Association"
    " in the United States and other countries. All rights reserved. Unauthorized use strictly"
    " prohibited. See www.mlcommons.org for more information."
)
EXCERPT = (
    "This is the bundled sample: an excerpt of v6.1 that holds only its paired rows, with invented"
    " prices and watts."
)


def source_name(result: Record) -> str:
    entry = result["submission_id"]
    return (
        f"{'' if result['is_official'] else 'Unofficial '}MLPerf Inference {result['release']}"
        f" ({result['division']}, {result['system_type'] or 'category unknown'})"
        f" {f'ID {entry}' if entry else 'system ' + result['platform']}"
    )


def citation(result: Record) -> str:
    value = result["result_value"]
    figure = "power only" if value is None else f"{value:,.15g} {result['unit']}"
    if not result["is_official"]:
        standing = UNOFFICIAL
    elif result["is_derived"]:
        standing = "Read from the published logs, as the repository has no summary."
    else:
        standing = "Result verified by MLCommons Association."
    if result["renames"]:
        standing += f" The names here are not all MLCommons': {', '.join(result['renames'])}."
    system = result["system_name"] or result["platform"]
    if not re.match(rf"(?i){re.escape(result['organization'])}(?![a-z0-9])", system):
        system = f"{result['organization']} {system}"
    return (
        f"{source_name(result)}, {result['model']}, {result['scenario']}: {figure} on"
        f" {system}. Retrieved from"
        f" {result['source_url']} on {result['retrieved_at']:%d %B %Y}. {standing} {TRADEMARK}"
    )


def training_citation(result: Record) -> str:
    minutes = result["minutes"]
    figure = f"no result ({result['problem']})" if minutes is None else f"{minutes:,.3f} minutes"
    standing = "Computed from the published logs." if result["is_official"] else UNOFFICIAL
    return (
        f"MLPerf Training {result['release']} ({result['division'] or 'division unknown'}),"
        f" {result['benchmark']}: {figure} on {result['organization']}"
        f" {result['system_name'] or result['platform']}. Retrieved from {result['source_url']} on"
        f" {result['retrieved_at']:%d %B %Y}. {standing} {TRADEMARK}"
    )
