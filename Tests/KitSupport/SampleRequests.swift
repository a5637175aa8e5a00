import CofferKit
import CofferSystem

/// Requests of many shapes, some at their extremes, each as its name and its body. They name the
/// login `Work/a`, the file `file`, and `/in/file` on the disk.
package func sampleRequests() throws -> [(name: String, body: [UInt8])] {
  let changes = [Change.secret("x"), .addTag("t"), .addURL("u"), .attach(file: "/in/file")]
  let requests: [any WireRequest] = [
    ListItems(in: .top, recursively: true), GetValue(of: "raw", in: "Work/a"),
    GetHistory(of: "Work/a", reveal: true), AddItem("new", type: .login, changes, replacing: true),
    EditItem("Work/a", [.secret("y")], keeping: .deviceOnly), RestoreRevision(.min, of: "Work/a"),
    ForgetHistory(of: "Work/a", keeping: .min), ForgetHistory(of: "Work/a", keeping: .max),
    RestoreRevision(.max, of: "Work/a"), IssueCode(of: "Work/a", at: .min, counter: .max),
    ReadFile("file", range: .min ..< .max), ReadFile("file", range: -9 ..< -1),
    Extract(["file"], into: "/out", ifTaken: .replace), PutStream(at: "file", ifTaken: .replace),
    PutStreams([.init([], date: Timestamp(Instant(seconds: 0)), size: .min)], in: .top),
    PutFiles([.init("/in", title: "")], in: .top, moving: false, replacing: true),
    MoveItems([.top], to: .top, replacing: true),
    ResolveConflict("Work/a", field: nil, choice: .min),
    ListTimeline(in: .top, favoritesOnly: false, range: .min ..< .max),
    ChangePictures([.top], [.shift(seconds: .min), .turn(degrees: .min), .cover(of: "")]),
    RenameAlbum("", to: nil), KeepOneCopy("file", trashing: ["Work/a", .top]), FindDuplicates(),
    SaveGitLogin(GitLogin(url: "https://example.org/a", username: "ann", password: [112])),
    UnlockFolder("Work", with: Password("guess")), Sync(), RenameDevice(to: "desk"),
    RestoreFromTrash("Work/a", to: "b"),
    RemoveItems(["new"], recursively: false, purging: false),
  ]
  return try requests.map { (type(of: $0).name, try Wire.encode($0)) }
}
