"""Settings for this course. Run nbgrader's commands from the folder that holds this file."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "kmeans"

# `check` stops an endless answer in a second. This limit is for a loop outside any test.
c.Execute.timeout = 20

c.Autograde.sanitize_preprocessors = [
    "nbgrader.preprocessors.ClearOutput",
    "kmeans_lab.teaching.restore.RestoreCells",
    "nbgrader.preprocessors.OverwriteKernelspec",
    "nbgrader.preprocessors.OverwriteCells",
    "nbgrader.preprocessors.CheckCellMetadata",
]

# Without ClearHiddenTests, nbgrader's feedback would show the hidden tests.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
