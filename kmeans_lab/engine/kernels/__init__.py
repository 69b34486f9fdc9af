"""The innermost arithmetic, written twice: in NumPy, and compiled by Numba to give the same bits.

reference.py    NumPy kernels that say what the right answer is
  screen.py       distances from a matrix product, with a bound on the digits that it loses
compiled.py     the kernels again in Numba, with the longer ones in files of their own:
  nearest.py      labels the points, and lists the steps. Then read, in this order:
    packed.py, targets.py  the points and the centroids in 16-bit integers
    tiles.py               measures many points against every centroid
    close_calls.py         decides what the rounding leaves in doubt
    known.py, bounds.py, rivals.py  spare long rows most of the centroids
  repeats.py      finds equal points
  sparse_rows.py  labels sparse rows
choice.py       which of the two kinds a pass gets

lanes.py, lists.py and compiler.py are plumbing for Numba, and hold no k-means.
"""
