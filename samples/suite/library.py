"""The code under test: a lending library with a few faults."""


def late_fee(days: int) -> float:
    """Ten cents a day, up to five euros.

    >>> late_fee(3)
    0.3
    """
    return min(round(days * 0.1, 2), 5.0)


def shelf_of(isbn: str) -> str:
    return {"978-0": "A1", "978-3": "B2"}[isbn[:5]]
