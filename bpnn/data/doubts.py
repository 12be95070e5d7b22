"""Why a mark in a picture may not be one digit. A network cannot tell: it knows nothing else."""

from typing import Literal

Doubt = Literal["", "touching", "blot"]

DOUBTS = {"touching": "there may be digits that touch", "blot": "this may be a shadow or a blot"}
