"""Images in any rank, after `scipy.ndimage`."""
