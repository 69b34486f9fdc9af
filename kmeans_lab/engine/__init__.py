"""The arithmetic behind `KMeans`. docs/estimator.md explains it; read the files in this order.

plain.py     four small NumPy functions that say what the right answer is
compiled.py  the same four, with the same bits, in Numba
threads.py   blocks of rows, shared among the cores
tally.py     each cluster's sum and weight, kept without losing digits
step.py      the step that `lloyd` runs
table.py     points in memory: starts, a fair sample, labels and distances
chunks.py    the same for a Dask array
"""
