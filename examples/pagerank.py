"""Ranks the pages of a generated web by PageRank. A few pages get most links, so the matrix has very uneven rows."""

import greed_array as xp

PAGES, LINKS, DAMPING = 50_000, 400_000, 0.85

rng = xp.random.default_rng(seed=1)
sources = rng.integers(PAGES, size=LINKS)
targets = xp.astype(PAGES * rng.random(LINKS) ** 4, xp.int64)

# Row i holds the links into page i. A repeated link counts twice.
links = xp.sparse.csr_array((xp.ones(LINKS), (targets, sources)), shape=(PAGES, PAGES))
links_out = links.sum(axis=0)

rank = xp.full(PAGES, 1 / PAGES)
for step in range(1, 201):
    followed = DAMPING * (links @ (rank / xp.maximum(links_out, 1)))
    # Whoever does not follow a link, or finds none, jumps to any page.
    rank, previous = followed + (1 - followed.sum()) / PAGES, rank
    # Only this test waits for the GPU, so it is made every tenth step.
    if step % 10 == 0 and float(abs(rank - previous).sum()) < 1e-6:
        break

best = xp.argsort(-rank)[:5]
print(f"converged within {step} steps")
for page, share, count in zip(best.tolist(), rank[best].tolist(), links[best].sum(axis=1).tolist()):
    print(f"page {page:>6} has {share:.2%} of the rank, from {count:,.0f} links")
assert step < 200 and int(best[0]) == 0
