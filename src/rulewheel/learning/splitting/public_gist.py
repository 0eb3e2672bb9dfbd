"""What a hosted embedder is sent of an edit."""

from rulewheel.domain.edits import Edit
from rulewheel.learning.splitting.file_edits import gist_of


def public_gist(edit: Edit) -> str:
    """Of code, no string and no number. In any other edit, the words are the lesson."""
    return gist_of(edit.features, with_text=False) if edit.form == "code" else edit.gist
