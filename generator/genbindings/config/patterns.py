"""Compiles the regular expressions of lists and rules."""

import re
import warnings

from genbindings.config.text import Context, Text
from genbindings.model.settings import Pattern

_OPERATOR = re.compile(r"operator(?:\(\)|\[\]|->\*?|<=>|\+\+|--|&&|\|\||~|(?:<<|>>|[-+*/%^&|<>=!])=?)")
_GLOB = re.compile(r"\^?\w+\*")
_ANYTHING = re.compile(".*")


def compile_regex(source: str, item: Text, context: Context) -> re.Pattern[str]:
    """Compiles `source`, which was made from `item`. After an error the result is only a placeholder."""
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            re.compile(item.string if item.string in source else source)  # alone, a stray ) cannot close our group
            return re.compile(source)
    except (re.error, OverflowError) as error:
        reason = error.msg if isinstance(error, re.error) else str(error)
        remedy = "write .* for any text, and a backslash before a literal ( ) [ ] * + or ?"
        context.problems.error(item.where, f"bad regex '{item.string}' in {context.key}: {reason}", remedy)
        return _ANYTHING


def literal_pattern(item: Text, context: Context) -> Pattern:
    return _pattern(item, re.compile(re.escape(item.string)), context)


def name_pattern(item: Text, context: Context, *, start_only: bool = False) -> Pattern:
    """Matches a whole name, or with `start_only` any name that starts so."""
    if item.string == "*":
        return _pattern(item, _ANYTHING, context)
    if _OPERATOR.fullmatch(item.string):
        return literal_pattern(item, context)
    source = item.string
    if _GLOB.fullmatch(source):
        source = source[:-1] + ".*"
        context.problems.warn(item.where, f"'{item.string}' is a glob, and is read as '{source}'", f"write {source}")
    return _pattern(item, compile_regex(f"(?:{source}).*" if start_only else source, item, context), context)


def _pattern(item: Text, regex: re.Pattern[str], context: Context) -> Pattern:
    return Pattern(item.string, regex, item.where, warn_unmatched=not context.in_profile)
