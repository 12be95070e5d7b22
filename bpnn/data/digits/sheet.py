"""Finding the sheet on a desk. Whatever their colours, the sheet is the even area that has writing on it."""

from itertools import accumulate

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from bpnn.arrays import Array
from bpnn.data.digits.areas import Area, even_areas
from bpnn.data.digits.morphology import highest, lowest
from bpnn.data.digits.outline import Outline

SIDE = 250  # the sheet is looked for at this size


def find_sheet(picture: Image.Image) -> tuple[Image.Image, Array] | None:
    """The sheet, cut out and upright, and which of those pixels are really on it. None if no desk is in sight."""
    if min(picture.size) < max(picture.size) / 3:
        return None
    small = np.asarray(ImageOps.contain(picture, (SIDE, SIDE), Image.Resampling.BOX))
    areas = even_areas(small)
    best = max(filter(_may_be_paper, areas), key=_paper_likeness, default=None)
    if best is None:
        return None
    written = np.any([area.pixels for area in areas if _is_same_paper(area, best)], axis=0)
    in_shadow = [area for area in areas if area.has_hue_of(best) and not _is_same_paper(area, best)]
    in_shadow.sort(key=lambda area: np.linalg.norm(area.outline.middle - best.outline.middle))
    is_light = small.mean(axis=2) > 0.35 * best.colour.mean()
    for paper in accumulate((area.pixels for area in in_shadow), np.logical_or, initial=written):
        if _is_a_sheet(outline := Outline(paper), highest(paper, 3) & is_light):
            return _cut_out(picture, outline, outline.tilt or 0)
    # A thumb or a deep shadow may spoil its shape. Then it must be plain paper for the most part.
    outline = Outline(written)
    is_plain = (written & is_light).sum() > 0.8 * outline.area and best.grain < best.pen / 4 and best.writing > 1
    return _cut_out(picture, outline, 0) if is_plain and _is_broad(outline) and 0.1 < outline.share < 0.6 else None


def _may_be_paper(area: Area) -> bool:
    """Without writing, only its corners tell: the pen may be too broad to be wiped off, or the sheet may be blank."""
    if area.fill < 0.6 or area.colour.max() < 60:
        return False
    return area.writing > 0 or (area.colour.min() > 100 and area.outline.tilt is not None)


def _paper_likeness(area: Area) -> float:
    """Paper is written on, has no bays or holes, is nearly white and smooth, and seldom reaches the border."""
    shape = area.fill**4 * 0.1**area.outline.along_border
    return (area.writing + 0.1) ** 0.3 * shape * area.colour.min() / (area.grain + 0.02)


def _is_same_paper(area: Area, other: Area) -> bool:
    """Whether it has the same colour, or the same writing in another light."""
    if np.abs(area.colour - other.colour).max() < 0.06 * other.colour.max():
        return True
    is_alike = area.has_hue_of(other) and area.grain < 2 * other.grain + 0.01
    return is_alike and area.writing > 0 and area.pen > 0.5 * other.pen


def _is_broad(outline: Outline) -> bool:
    return outline.share > 0.02 and outline.slenderness < 2.5


def _is_a_sheet(outline: Outline, is_bare: Array) -> bool:
    """Unlike the parts of a light digit, a sheet has four corners, or five if it is cut off, and a bare rim."""
    corners = 5 if outline.along_border > 0.05 else 4
    if outline.share > 0.95 or not _is_broad(outline) or outline.kept_by_corners(corners) < 0.88:
        return False
    inside = np.asarray(outline.filled(is_bare.shape[::-1]))
    return bool(is_bare[inside & ~lowest(inside, 2)].mean() > 0.8)


def _cut_out(picture: Image.Image, outline: Outline, tilt: float) -> tuple[Image.Image, Array]:
    mask = outline.filled(picture.size)
    if abs(tilt) > 3:
        picture, mask = picture.rotate(tilt, Image.Resampling.BILINEAR, True), mask.rotate(tilt, expand=True)
    mask = Image.fromarray(lowest(np.asarray(mask), 2 + max(picture.size) // SIDE // 2))  # its rim is part desk
    box = mask.getbbox()
    on_sheet = np.asarray(mask.crop(box))
    # Beyond its outline the paper goes on as it ends, so that no new edge appears and ruled lines reach the border.
    rows, columns = ndimage.distance_transform_edt(~on_sheet, return_distances=False, return_indices=True)
    return Image.fromarray(np.asarray(picture.crop(box))[rows, columns]), on_sheet
