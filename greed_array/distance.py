"""Distances between points, as in `scipy.spatial.distance`, and nearest neighbours."""

from ._core.publishing import publish as _publish
from ._extensions.distance.functions import cdist, nearest, pdist

__all__ = ["cdist", "nearest", "pdist"]

_publish(globals())
