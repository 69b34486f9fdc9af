"""Run a learner's `assign` or `update`, whichever form it is written in."""


class Fault(Exception):
    """What went wrong in a learner's function, in words for the learner."""
