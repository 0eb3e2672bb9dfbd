"""Tool preferences, as rows and as Terraphim's files."""


def row(old: str, new: str, day: int = 1, kind: str = "tool-preference") -> dict[str, str]:
    said_at = f"2025-05-{day:02}T10:00:00Z"
    return {"original": old, "corrected": new, "correction_type": kind, "occurred_at": said_at}


def correction(old: str, new: str, day: int = 1, kind: str = "tool-preference") -> str:
    return (
        f"---\nid: 5b1e0c7a-17800000000{day:02}\ntype: correction\ncorrection_type: {kind}\n"
        f"source: Project\ncaptured_at: 2025-05-{day:02}T10:00:00.123456789+00:00\n"
        "working_dir: /srv/a: b\ntags:\n  - tools\n---\n\n"
        f"## Original\n\n`{old}`\n\n## Corrected\n\n`{new}`\n\n"
    )
