"""Windows that slide over the last two axes of images, for convolution and pooling."""

from typing import Literal, NamedTuple, TypeAlias

from ..._core import dtypes, layout, memory
from ..._core.dtypes import Number
from ..._core.values import Scalar, Value, View

# One number for both axes, or one for the height and one for the width.
Pair: TypeAlias = int | tuple[int, int]
Padding: TypeAlias = Pair | Literal["valid", "same"]


class Slide(NamedTuple):
    """How a window moves along one axis."""

    size: int
    stride: int
    dilation: int
    # The padding before the first element.
    before: int
    # The number of its positions.
    places: int

    @property
    def reach(self) -> int:
        """From the start of the first position to the end of the last."""
        return (self.places - 1) * self.stride + (self.size - 1) * self.dilation + 1


def _pair(name: str, spec: Pair, least: int) -> tuple[int, ...]:
    numbers = layout.as_integers(spec)
    if len(numbers) not in (1, 2) or min(numbers) < least:
        raise ValueError(f"{name} should be one or two integers of at least {least}, not {spec}")
    return numbers * (2 // len(numbers))


def slides_over(
    shape: layout.Shape, kernel_size: Pair, stride: Pair, padding: Padding, dilation: Pair, ceil_mode: bool = False
) -> list[Slide]:
    """The slide down the images and the one across them, validated."""
    if len(shape) not in (3, 4) or 0 in shape[-2:]:
        raise ValueError(f"images should be (N, C, H, W) or (C, H, W), with H and W above 0, not of shape {shape}")
    sizes, strides = _pair("kernel_size", kernel_size, 1), _pair("stride", stride, 1)
    dilations = _pair("dilation", dilation, 1)
    spans = [(size - 1) * gap + 1 for size, gap in zip(sizes, dilations)]
    if not isinstance(padding, str):
        totals = [2 * side for side in _pair("padding", padding, 0)]
    elif padding == "valid":
        totals = [0, 0]
    elif padding == "same" and strides == (1, 1):
        totals = [span - 1 for span in spans]
    else:
        raise ValueError(f"padding should be integers, 'valid', or 'same' with a stride of 1, not {padding!r}")

    slides = []
    for extent, size, step, gap, span, total in zip(shape[-2:], sizes, strides, dilations, spans, totals):
        places = (extent + total - span + (step - 1 if ceil_mode else 0)) // step + 1
        # Rounding up never adds a window that starts past the last element.
        if ceil_mode and (places - 1) * step >= extent + total // 2:
            places -= 1
        if places < 1:
            raise ValueError(f"a window that spans {tuple(spans)} does not fit shape {shape} with padding {padding}")
        slides.append(Slide(size, step, gap, total // 2, places))
    return slides


def padded(images: Value, slides: list[Slide], fill: Number) -> View:
    """The images with as much `fill` around them as the windows reach."""
    extents = images.shape[-2:]
    if all(not slide.before and slide.reach <= extent for slide, extent in zip(slides, extents)):
        return memory.as_view(images)
    outer = [max(slide.reach, slide.before + extent) for slide, extent in zip(slides, extents)]
    result = memory.empty(images.device, (*images.shape[:-2], *outer), images.dtype)
    memory.assign(result, Scalar(dtypes.coerce(fill, images.dtype), images.dtype))
    inside = [slice(slide.before, slide.before + extent) for slide, extent in zip(slides, extents)]
    memory.assign(result[(..., *inside)], images)
    return result


def windows(images: View, slides: list[Slide]) -> View:
    """A view of padded images as (..., row in the window, column in the window, row, column)."""
    steps = images.strides[-2:]
    return images.restrided(
        (*images.shape[:-2], *(slide.size for slide in slides), *(slide.places for slide in slides)),
        (
            *images.strides[:-2],
            *(step * slide.dilation if slide.size > 1 else 0 for slide, step in zip(slides, steps)),
            *(step * slide.stride if slide.places > 1 else 0 for slide, step in zip(slides, steps)),
        ),
    )
