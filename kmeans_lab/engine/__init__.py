"""The arithmetic behind `KMeans`. docs/estimator.md explains it; read the files in this order.

plain.py     small NumPy kernels that say what the right answer is
screen.py    distances from a matrix product, with a bound on the digits that it loses
compiled.py  the kernels again in Numba, with the same bits
tiles.py     their innermost loop, on the vector type of lanes.py
threads.py   blocks of rows, shared among the cores
tally.py     each cluster's sum and weight, kept without losing digits
table.py     points in memory, and the passes over them
repeats.py   equal points merged into one, with a weight
step.py      the step that `lloyd` runs
seeding.py   k-means++, and a small sample that stands for all the points
chunks.py    the points and the step for a Dask array

entrance.py checks the input, and progress.py reports on a long fit.
"""
