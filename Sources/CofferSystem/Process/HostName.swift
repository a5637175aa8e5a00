import Glibc

extension CurrentProcess {
  package static var hostName: [UInt8] {
    var name = [CChar](repeating: 0, count: 256)
    gethostname(&name, name.count - 1)
    return name.prefix { $0 != 0 }.map { UInt8(truncatingIfNeeded: $0) }
  }
}
