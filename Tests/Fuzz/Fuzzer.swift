import CofferSystem

// libFuzzer's entry points. FUZZ_PARSER names the parser; without it, this writes each parser's seeds
// into a folder of that name in the working folder.

private let chosen = Parser.all.first {
  Array("\($0)".utf8) == CurrentProcess.variable("FUZZ_PARSER")
}

@_cdecl("LLVMFuzzerInitialize")
public func prepare() -> Int32 {
  guard chosen == nil else { return 0 }
  do {
    for parser in Parser.all {
      try DiskFiles().makeFolder(FilePath("\(parser)"))
      for (number, seed) in try parser.seeds().enumerated() {
        try DiskFiles().write(seed, to: FilePath("\(parser)/seed-\(number)"), replacing: true)
      }
    }
  } catch {
    fatalError("\(error)")
  }
  CurrentProcess.exit(0)
}

@_cdecl("LLVMFuzzerTestOneInput")
public func test(_ start: UnsafePointer<UInt8>, _ count: Int) -> Int32 {
  _ = try? chosen?.parse(Array(UnsafeBufferPointer(start: start, count: count)))
  return 0
}
