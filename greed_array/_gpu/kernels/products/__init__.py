"""The two kernels behind matrix products, and how their launches are planned."""
