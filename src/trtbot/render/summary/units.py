"""Numbers and lists, as people read them."""

from collections.abc import Iterable


def size(count: float) -> str:
    for power, unit in ((3, "GiB"), (2, "MiB"), (1, "KiB")):
        if count >= 1024**power:
            return f"{figure(count / 1024**power)} {unit}"
    return f"{count:.0f} B"


def milliseconds(value: float) -> str:
    return f"{figure(value)} ms"


def figure(value: float) -> str:
    """Three significant digits, with no exponent for large numbers."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e9 else f"{value:.3g}"


def error(value: float) -> str:
    return figure(value) if abs(value) >= 10 else f"{value:.2g}"


def listing(items: Iterable[str], limit: int = 5) -> str:
    """Join the distinct items, and count those beyond the limit."""
    distinct = list(dict.fromkeys(items))
    shown = ", ".join(distinct[:limit])
    return f"{shown} and {len(distinct) - limit:,} more" if len(distinct) > limit else shown
