internal import CSystem
import Glibc

extension CurrentProcess {
  /// Goes on as a new process that no terminal or parent has a hold on, and that keeps none of the
  /// parent's files but the standard streams. Call it first: threads and memory locks stay behind.
  package static func detach() throws {
    try attempt("go into the background") { coffer_detach() }
  }

  /// Lets go of the standard streams, so that whoever reads them sees their end.
  package static func releaseStandardStreams() throws {
    let null = try Descriptor(opening: "/dev/null", flags: O_RDWR, to: "open")
    for stream in Int32(0)...2 { try attempt("close a standard stream") { dup2(null.raw, stream) } }
  }

  /// Lets other programs have the processor first.
  package static func yieldToOthers() { nice(10) }

  /// Has the kernel end this process unless this is called again within that many seconds.
  package static func endUnlessRenewed(withinSeconds seconds: UInt32) { alarm(seconds) }
}
