"""The material of the two projects. The reader writes the tools, in the notebooks."""
