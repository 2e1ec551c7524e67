"""Prints results as Markdown tables, ready for the docs."""

from collections.abc import Iterable, Sequence


class MissedTarget(Exception):
    pass


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    body = list(rows)
    widths = [max(3, *map(len, column)) for column in zip(header, *body, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    print(f"\n{title}\n")
    for label, *figures in (header, rule, *body):
        cells = [label.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]
        print(f"| {' | '.join(cells)} |", flush=True)
