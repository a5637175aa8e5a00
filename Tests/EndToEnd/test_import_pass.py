"""The lines in which an entry of `pass` keeps its one-time code."""

from imports import items

# The key and the code for SHA-256 at 59 seconds are those of RFC 6238, appendix B.
KEY = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQGEZA"


def test_a_code_in_lines_of_its_own(empty):
    lines = f"otp_secret: {KEY}\notp_type: totp\notp_algorithm: sha256\notp_digits: 8\n"
    entries = {"Both": "x\n" + lines, "Alone": lines, "Bad": f"x\notp_secret: {KEY}\notp_period: 0"}
    empty.write(".gnupg/gpg-agent.conf", "").parent.chmod(0o700)
    try:
        key = ("--quick-generate-key", "ann@example.org", "future-default", "default", "never")
        empty.run("gpg", "--batch", "--pinentry-mode=loopback", "--passphrase=", *key)
        empty.run("pass", "init", "ann@example.org")
        for path, text in entries.items():
            empty.run("pass", "insert", "--multiline", path, input=text)
        report = empty.json("import", ".password-store")
    finally:
        empty.run("gpgconf", "--kill", "gpg-agent")
    assert [warning["title"] for warning in report["warnings"]] == ["Bad"]
    assert {path: {*item["fields"]} for path, item in items(empty).items()} == {
        "Both": {"password", "otp"},
        "Alone": {"otp"},
        "Bad": {"password", "one-time code as written", "otp_period"},
    }
    assert empty("otp", "Both", "--at", "59").text.strip() == "46119246"
