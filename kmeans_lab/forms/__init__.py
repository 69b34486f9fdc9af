"""The two steps of k-means, `assign` and `update`, written three ways.

`loops` works on lists of lists, `dicts` on lists of {column: value}, `broadcast` on arrays.
All three keep one contract:

- The lowest index wins a tie.
- Inputs are never changed.
- Integers, uint8 pixels included, are computed in floating point.
- An empty cluster keeps its centroid.
"""
