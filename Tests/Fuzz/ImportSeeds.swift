/// Exports of the programs of which there is no sample, and a file that is not read.
let importSeeds = [
  #"""
  {"folders": [{"uuid": "a", "title": "A", "parent_uuid": "a"}], "items": [{"title": "T",
  "category": "login", "template_type": "login.default", "folders": ["a"], "fields": [
  {"type": "password", "value": "p", "history": [{"value": "o", "updated_at": 1}]},
  {"type": "section"}, {"type": "date", "label": "Expiry date", "value": "1935273600"}],
  "attachments": [{"name": "n", "data": "AP8="}]}]}
  """#,
  #"""
  {"uuid": "F", "typeName": "system.folder.Regular", "title": "A"}
  ***5642bee8-a5ff-11dc-8314-0800200c9a66***
  {"typeName": "wallet.government.Passport", "title": "T", "folderUuid": "F", "secureContents":
  {"birthdate_yy": "1990", "birthdate_mm": "1", "birthdate_dd": "2", "fields": [{"type": "P",
  "value": "p"}], "sections": [{"fields": [{"k": "date", "n": "expiry_date", "v": 1935273600}]}]}}
  """#,
  #"""
  {"shared_folders": [{"path": "A\\B"}], "records": [{"title": "T", "$type": "passport",
  "folders": [{"folder": "A\\\\B"}], "custom_fields": {"$birthDate::1": 648597600000,
  "$name": {"first": "A"}, "$phone": [{"number": "1"}], "$passkey": {"privateKey": {"d": "AA"},
  "credentialId": "AA", "relyingParty": "a"}}}]}
  """#,
  """
  <passwordsafe delimiter="^"><entry><group>A..B</group><title>T</title><notes>a^b</notes>
  <password>[[A..B:T:]]</password><twofactorkey>MY</twofactorkey><totplength>8</totplength>
  <xtimex>2031-04-30T00:00:00</xtimex><pwhistory><history_entries><history_entry>
  <oldpassword>o</oldpassword></history_entry></history_entries></pwhistory></entry></passwordsafe>
  """,
  """
  <!DOCTYPE KEEPASSX_DATABASE><database><group><title>A</title><entry><title>T</title>
  <comment>a<br/>b</comment><bindesc>n</bindesc><bin>AP8=</bin>
  <expire>2031-04-30T00:00:00</expire></entry></group></database>
  """,
  #"<?xml version="1.0"?><!-- a --><revelationdata/>"#,
].map { Array($0.utf8) }
