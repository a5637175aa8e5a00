"""A KeePass group has notes, and a folder has none."""

from imports import bring, counts, items

XML = """<KeePassFile><Root><Group><Name>Top</Name>
<Group><Name>Bank</Name><Notes>The safe is behind the clock.</Notes></Group>
<Group><Name>Mail</Name><Notes/></Group>
</Group></Root></KeePassFile>"""


def test_a_group_s_notes_become_a_note_in_its_folder(empty):
    report = bring(empty, XML)
    assert (counts(report), report["warnings"]) == ((1, 0, 0), [])
    assert {path: item["fields"] for path, item in items(empty).items()} == {
        "Bank/Notes on this folder": {"notes": "The safe is behind the clock."}
    }
    assert counts(bring(empty, XML)) == (0, 1, 0)
