// swift-tools-version: 6.2

import PackageDescription

/// For the modules that wrap C. Pointers and status codes stop inside them.
let wrapsC: [SwiftSetting] = [.treatAllWarnings(as: .error)]

/// For every other module: the compiler refuses any unmarked use of unsafe memory.
let safe = wrapsC + [.strictMemorySafety()]

let package = Package(
  name: "Coffer",
  targets: [
    // Parts
    .target(name: "CofferBlocks", dependencies: ["CofferCrypto"], swiftSettings: safe),
    .target(name: "CofferCommandLine", dependencies: ["CofferSystem"], swiftSettings: safe),
    .target(name: "CofferCredentials", dependencies: ["CofferCrypto"], swiftSettings: safe),
    .target(name: "CofferDevice", dependencies: ["CofferCrypto"], swiftSettings: safe),

    // Ground
    .target(
      name: "CofferCrypto", dependencies: ["CofferSystem", "CSodium", "COpenSSL"],
      swiftSettings: wrapsC),
    .target(name: "CofferSystem", dependencies: ["CSystem", "CUTF8Proc"], swiftSettings: wrapsC),

    // C
    .target(name: "CSystem"),
    .systemLibrary(name: "COpenSSL", providers: [.apt(["libssl-dev"])]),
    .systemLibrary(name: "CSodium", providers: [.apt(["libsodium-dev"])]),
    .systemLibrary(name: "CUTF8Proc", providers: [.apt(["libutf8proc-dev"])]),

    // Tests
    .target(
      name: "CofferTestSupport", dependencies: ["CofferSystem"], path: "Tests/Support",
      swiftSettings: wrapsC),
    .testTarget(name: "CofferCommandLineTests", dependencies: ["CofferCommandLine"]),
    .testTarget(
      name: "CofferCredentialsTests", dependencies: ["CofferCredentials", "CofferTestSupport"]),
    .testTarget(name: "CofferCryptoTests", dependencies: ["CofferCrypto", "CofferTestSupport"]),
    .testTarget(name: "CofferSystemTests", dependencies: ["CofferSystem", "CofferTestSupport"]),
    .testTarget(name: "CofferTestSupportTests", dependencies: ["CofferTestSupport"]),
  ]
)
