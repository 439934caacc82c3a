"""Search a folder of Markdown and text files, in English and Chinese. See docs/tools.md."""

from .chunks import Chunk, split
from .citations import check_citations
from .embedding import embed
from .folders import read_folder
from .index import Index
from .vectors import RecordedVectors, similarity

__all__ = [
    "Chunk",
    "Index",
    "RecordedVectors",
    "check_citations",
    "embed",
    "read_folder",
    "similarity",
    "split",
]
