"""What all our pictures need from Matplotlib."""

from typing import Any

lazy from matplotlib import pyplot
lazy from matplotlib.axes import Axes
lazy from matplotlib.text import Annotation

LINE_COLOUR, MARK_COLOUR = "#0072B2", "#D55E00"
LONGEST_LABEL = 32
AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}


def require_matplotlib() -> None:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise ImportError("pictures need Matplotlib: pip install matplotlib") from None


def axes_or_new(ax: Axes | None, size: tuple[float, float] = (6.4, 4)) -> Axes:
    if ax is not None:
        return ax
    require_matplotlib()

    return pyplot.subplots(figsize=size, layout="constrained")[1]


def shortened(name: object) -> str:
    text = str(name)
    return text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 3] + "..."


def write(ax: Axes, name: object, at: tuple[float, float], **options: Any) -> Annotation:
    """Write a user's text as it is: never as mathematics, and not at any length."""
    return ax.annotate(shortened(name), at, **AS_TEXT, **options)
