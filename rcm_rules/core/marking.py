"""Laying marks over a text, where they may nest, cross or be empty."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Mark(NamedTuple, Generic[T]):
    start: int
    end: int
    value: T


class Edge(NamedTuple, Generic[T]):
    """Where a mark opens or closes. It is `cut` where the mark only pauses to let another end."""

    value: T
    opens: bool
    cut: bool = False


def weave(text: str, marks: Iterable[Mark[T]]) -> Iterator[str | Edge[T]]:
    """The whole text in pieces, between edges that always nest."""
    waiting = sorted(marks, key=lambda mark: (mark.start, mark.end > mark.start, -mark.end))[::-1]
    places = sorted({edge for mark in waiting for edge in (mark.start, mark.end)})
    stack: list[Mark[T]] = []
    done = 0
    for place in places:
        if done < place:
            yield text[done:place]
        done = place
        depth = next((i for i, mark in enumerate(stack) if mark.end <= place), len(stack))
        closing, stack = stack[depth:], stack[:depth]
        yield from (Edge(mark.value, False, mark.end > place) for mark in reversed(closing))
        for mark in closing:
            if mark.end > place:
                stack.append(mark)
                yield Edge(mark.value, True, True)
        while waiting and waiting[-1].start == place:
            mark = waiting.pop()
            yield Edge(mark.value, True)
            if mark.end > place:
                stack.append(mark)
            else:
                yield Edge(mark.value, False)
    if done < len(text):
        yield text[done:]


def marked_html(text: str, marks: Iterable[Mark[dict[str, str]]], tag: str = "span") -> str:
    """The text as HTML, with an element for each mark. A mark's value holds its attributes.

    A mark that crosses another comes in several elements, all but the last with `data-cut`.
    """
    pieces: list[str] = []
    openings: list[int] = []
    for piece in weave(text, marks):
        if isinstance(piece, str):
            pieces.append(escape(piece, quote=False))
        elif piece.opens:
            openings.append(len(pieces))
            pieces.append("")
        else:
            attributes = "".join(
                f' {name}="{escape(value)}"' for name, value in piece.value.items()
            )
            pieces[openings.pop()] = f"<{tag}{attributes}{' data-cut' * piece.cut}>"
            pieces.append(f"</{tag}>")
    return "".join(pieces)
