"""The course around the library: its files, exercise checks and grader."""
