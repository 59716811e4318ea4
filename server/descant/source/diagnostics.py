"""Diagnostics as plain values, rendered elsewhere for a terminal or a protocol."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from descant.source.codes import SEVERITY, Severity
from descant.source.text import Edit, Span
from descant.source.wording import count, did_you_mean, listed


class Label(NamedTuple):
    """A span of the text, and what to say under it."""

    span: Span
    text: str = ""


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]
    # The one right answer, which may be applied unasked. Most others are only offered.
    sure: bool = True
    # Not sure, but the likeliest answer. It is applied unasked too, and is then listed as a guess.
    is_guess: bool = False
    # A suggestion that is clearly the likeliest reading. Only a request to mend all applies it.
    is_likely: bool = False

    @property
    def is_automatic(self) -> bool:
        """Whether `check --fix` applies it."""
        return self.sure or self.is_guess


class Diagnostic(NamedTuple):
    code: str
    message: str
    primary: Label
    related: tuple[Label, ...] = ()
    fixes: tuple[Fix, ...] = ()
    # Further lines of explanation, shown under the source.
    help: tuple[str, ...] = ()

    @property
    def severity(self) -> Severity:
        return SEVERITY[self.code]


class DescantError(Exception):
    """A problem with a file or a request, in words for the user."""


class Report:
    """Collects diagnostics. Text that is sung several times is reported once."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, Span], Diagnostic] = {}

    def __len__(self) -> int:
        return len(self._found)

    def add(
        self,
        code: str,
        message: str,
        span: Span,
        label: str = "",
        *,
        related: Sequence[Label] = (),
        fixes: Sequence[Fix] = (),
        help: Sequence[str] = (),
    ) -> None:
        primary = Label(span, label)
        found = Diagnostic(code, message, primary, tuple(related), tuple(fixes), tuple(help))
        self._found.setdefault((code, span), found)

    def add_misspelt(
        self,
        code: str,
        message: str,
        span: Span,
        meant: str | None,
        *,
        sure: bool = True,
        is_likely: bool = False,
        help: Sequence[str] = (),
    ) -> None:
        """Report wrong text. If something else was probably meant, name it and offer it."""
        fixes = [likely(rewrite(span, meant, sure=sure), is_likely)] if meant else []
        self.add(code, message + did_you_mean(meant), span, fixes=fixes, help=help)

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        for found in diagnostics:
            self._found.setdefault((found.code, found.primary.span), found)

    def diagnostics(self) -> list[Diagnostic]:
        return in_order(self._found.values())


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return sorted(diagnostics, key=lambda diagnostic: diagnostic.primary.span.start)


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.severity == "error" for diagnostic in diagnostics)


def rewrite(span: Span, text: str, *, sure: bool = True) -> Fix:
    """Make the commonest fix, which puts other text in place of a span."""
    return Fix(f"Write `{text.strip()}`" if text else "Remove it", (Edit(span, text),), sure)


def likely(fix: Fix, is_clear: bool = True) -> Fix:
    """Mark a suggestion as the reading that was meant, if that is clear."""
    return fix._replace(is_likely=is_clear)


def line_removal(span: Span, title: str = "Remove the line") -> Fix:
    """Make the fix that takes out a whole line, which is never the one right answer."""
    return Fix(title, (Edit(span, ""),), sure=False)


def tally(diagnostics: Sequence[Diagnostic]) -> str:
    """Count diagnostics in words, such as `2 errors and 1 warning`."""
    severities = [found.severity for found in diagnostics]
    kinds = [kind for kind in ("error", "warning", "hint") if kind in severities]
    return listed([count(severities.count(kind), kind) for kind in kinds] or ["no problems"])
