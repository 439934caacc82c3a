"""Where the course's own files are."""

from pathlib import Path


def course_folder() -> Path:
    """The folder that holds notebooks/, exercises/, solutions/ and docs/."""
    here = Path(__file__).resolve().parent
    packaged = here / "material"  # only in a wheel: see pyproject.toml
    return packaged if packaged.is_dir() else here.parent.parent


def edition_in(course: Path, language: str) -> Path:
    """The folder that holds this language's notebooks/ and exercises/."""
    return course if language == "en" else course / language
