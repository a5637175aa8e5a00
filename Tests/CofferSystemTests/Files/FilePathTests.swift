import CofferSystem
import Testing

struct FilePathTests {
  @Test(arguments: [
    ("/a/b", "/a", "b"), ("/a/b//", "/a", "b"), ("/a", "/", "a"), ("/", "/", ""), ("a", ".", "a"),
    ("a/", ".", "a"), ("a/b", "a", "b"), ("../a", "..", "a"), ("", "", ""),
  ])
  func parentAndName(path: String, parent: String, name: String) {
    #expect(FilePath(path).parent == FilePath(parent))
    #expect(FilePath(path).name == Array(name.utf8))
  }

  @Test(arguments: [("/", "/x"), ("/a", "/a/x"), ("a/", "a/x"), ("", "")])
  func appending(path: String, expected: String) {
    #expect(FilePath(path).appending("x") == FilePath(expected))
  }

  @Test func aRelativePathStartsAtTheWorkingFolder() throws {
    #expect(try FilePath("a/b").absolute() == DiskFiles().resolve(".").appending("a/b"))
    #expect(try FilePath("/a").absolute() == "/a")
    #expect(try FilePath("").absolute() == "")
  }

  @Test func pathsAreBytesAndPrintSafely() {
    #expect(FilePath("\u{e9}") != FilePath("e\u{301}"))
    #expect("\(FilePath(bytes: [0x2f, 0x1b, 0xff]))" == #"/\x1b\xff"#)
  }
}
