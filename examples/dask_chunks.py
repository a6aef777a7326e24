"""Standardises a table in chunks, on two worker processes. Each chunk is on its worker's GPU."""

import dask.array as da
from distributed import Client, LocalCluster

import greed_array as xp
from greed_array.dask import assign_adapters


def correlations(table):
    scores = (table - table.mean(axis=0)) / table.std(axis=0)
    return scores.T @ scores / len(table)


# Workers import this file afresh, so only the main process may start the cluster.
if __name__ == "__main__":
    no_dashboard = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **no_dashboard)
    with cluster, Client(cluster) as client:
        print("devices:", *assign_adapters(client).values())
        # Stands for data that is read a chunk at a time, as by `da.from_zarr`.
        source = da.random.default_rng(1).standard_normal((400_000, 8), chunks=(100_000, 8)).cumsum(axis=1)
        result = correlations(source.astype("float32").map_blocks(xp.asarray).persist()).compute()
        expected = correlations(source.compute())

    print(f"{type(result).__module__} on {result.device}: the first two columns correlate by {result[0, 1]:.4f}")
    assert xp.allclose(result, expected, atol=1e-4)
