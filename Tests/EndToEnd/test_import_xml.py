"""The XML of Password Safe and KeePassX."""

from imports import SEED, attached, bring, counts, folders, items, passwords, seed


def test_password_safe(empty):
    export = f"""<?xml version="1.0" encoding="UTF-8"?>
    <!-- Exported <today> --><passwordsafe delimiter="»">
    <EmptyGroups><EGName>Spare.Inner</EGName></EmptyGroups>
    <entry><group>Acme Inc..Mail</group><title>Post</title><username>ann</username>
      <password><![CDATA[a]]]]><![CDATA[>»b]]></password><url>https://example.org</url>
      <notes>One»Two</notes><twofactorkey>{SEED}</twofactorkey><totplength>8</totplength>
      <ctimex>2020-01-01T00:00:00</ctimex><pmtimex>2022-01-01T00:00:00</pmtimex>
      <xtime><date>2031-04-30</date><time>10:00:00</time></xtime><email>a@example.org</email>
      <pwhistory><history_entries>
        <history_entry><changedx>2021-01-01T00:00:00</changedx><oldpassword>two</oldpassword></history_entry>
        <history_entry><changedx>2020-01-01T00:00:00</changedx><oldpassword>one</oldpassword></history_entry>
      </history_entries></pwhistory>
      <custom_fields>
        <custom_field><name>Desk</name><value>4</value></custom_field>
        <custom_field><name>City</name><value>Hull</value><sensitive>1</sensitive></custom_field>
      </custom_fields></entry>
    <entry><title>Alias</title><password>[[Acme Inc..Mail:Post:ann]]</password></entry>
    <entry normal="true"><title>Plain</title><password>[[a:b:c]]</password></entry>
    <entry><title>Orphan</title><password>[~a:b:c~]</password></entry>
    <entry><title>Skipped</title></entry>
    </passwordsafe>"""
    report = bring(empty, export)
    assert [warning["title"] for warning in report["warnings"]] == ["Orphan", "Skipped"]
    found = items(empty)
    post = found["Acme Inc./Mail/Post"]
    assert "digits=8" in post["fields"]["otp"]
    assert seed(post) == SEED
    assert (post["fields"]["notes"], post["fields"]["expires"]) == ("One\nTwo", "2031-04-30")
    assert post["kinds"] == {"email": "email", "expires": "date", "Desk": "text"}
    assert passwords(post) == ["one", "two", "a]]>»b"]
    assert [version["modified"][:4] for version in [*post["history"], post]] == [
        "2020",
        "2021",
        "2022",
    ]
    assert [passwords(found[name]) for name in ("Alias", "Plain", "Orphan")] == [
        ["a]]>»b"],
        ["[[a:b:c]]"],
        [None],
    ]
    assert "Spare/Inner" in folders(empty)


def test_keepassx(empty):
    export = """<!DOCTYPE KEEPASSX_DATABASE>
    <database><group><title>Net</title><group><title>Mail</title><entry>
      <title>Post</title><username>ann</username><password> a&lt;b </password>
      <url>example.org</url><comment>One<br/><br/>Two &lt;br/></comment>
      <bindesc>a.bin</bindesc><bin>AP8=</bin>
      <creation>2009-01-02T03:04:05</creation><expire>2031-04-30T00:00:00</expire>
    </entry></group><entry><title>Bare</title><expire>Never</expire></entry></group></database>"""
    assert counts(bring(empty, export)) == (2, 0, 0)
    found = items(empty)
    post = found["Net/Mail/Post"]
    assert post["fields"] == {
        "password": " a<b ",
        "notes": "One\n\nTwo <br/>",
        "expires": "2031-04-30",
    }
    assert (post["created"], attached(post)) == ("2009-01-02T03:04:05Z", {"a.bin": b"\0\xff"})
    assert found["Net/Bare"]["fields"] == {}
    for doctype in ('SYSTEM "password"', '[<!ENTITY x "y">]'):
        report = bring(empty, export.replace("DATABASE>", f"DATABASE {doctype}>"), code=2)
        assert "DOCTYPE" in report["failed"][0]["reason"]
