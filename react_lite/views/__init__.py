"""Pictures in plain HTML. They need neither Jupyter nor ipywidgets."""
