// swift-tools-version: 6.2

import PackageDescription

/// For the modules that wrap C. Pointers and status codes stop inside them.
let wrapsC: [SwiftSetting] = []

/// For every other module: the compiler refuses any unmarked use of unsafe memory.
let safe = wrapsC + [.strictMemorySafety()]

/// A release build starts twice as fast with the Swift runtime linked in, and needs no toolchain.
let selfContained: [LinkerSetting] = [
  .unsafeFlags(["-static-stdlib"], .when(configuration: .release))
]

/// Links the C++ runtime in too, and exports nothing of either runtime, whose start-up would search
/// all that is exported. It is only for a program that loads no C++ library.
let quickToStart = LinkerSetting.unsafeFlags(
  [
    "-L", Context.packageDirectory + "/linker", "-Xclang-linker", "-static-libgcc",
    "-Xlinker", "--exclude-libs=ALL",
  ],
  .when(configuration: .release))

/// Where distributions put libsecret's and GLib's headers. pkg-config would link the libraries too.
let glibHeaders = CSetting.unsafeFlags(
  (["/usr/include/libsecret-1", "/usr/include/glib-2.0"]
    + ["lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu", "lib64", "lib"].map {
      "/usr/\($0)/glib-2.0/include"
    }).map { "-I" + $0 })

/// The parsers in `Tests/Fuzz` are a test target, or with `COFFER_FUZZ` set, libFuzzer's program.
let fuzzed: [Target.Dependency] = ["CofferBrowser", "CofferCleaning", "CofferKitTestSupport"]
let fuzz: Target =
  Context.environment["COFFER_FUZZ"] == nil
  ? .testTarget(
    name: "FuzzTests", dependencies: fuzzed, path: "Tests/Fuzz", exclude: ["Fuzzer.swift"])
  : .executableTarget(
    name: "fuzz", dependencies: fuzzed, path: "Tests/Fuzz", exclude: ["MutationTests.swift"])

let package = Package(
  name: "Coffer",
  products: [
    .library(name: "CofferKit", targets: ["CofferKit"]),
    .executable(name: "coffer", targets: ["coffer"]),
    .executable(name: "coffer-browser", targets: ["coffer-browser"]),
    .executable(name: "coffer-app", targets: ["coffer-app"]),
    .executable(name: "coffer-phone", targets: ["coffer-phone"]),
    .executable(name: "coffer-fingerprint", targets: ["coffer-fingerprint"]),
    .executable(name: "coffer-clipboard", targets: ["coffer-clipboard"]),
    .executable(name: "coffer-pictures", targets: ["coffer-pictures"]),
    .executable(name: "coffer-films", targets: ["coffer-films"]),
    .executable(name: "coffer-text", targets: ["coffer-text"]),
  ],
  targets: [
    // Fronts
    .executableTarget(
      name: "coffer",
      dependencies: ["CofferCommandLine", "CofferFront"],
      swiftSettings: safe, linkerSettings: selfContained + [quickToStart]),
    .executableTarget(
      name: "coffer-browser", dependencies: ["CofferBrowser"], swiftSettings: safe,
      linkerSettings: selfContained),
    .target(
      name: "CofferBrowser", dependencies: ["CofferFront"], swiftSettings: safe),
    .executableTarget(
      name: "coffer-fingerprint", dependencies: ["CofferCommandLine", "CofferDevice"],
      swiftSettings: safe, linkerSettings: selfContained),
    .executableTarget(
      name: "coffer-clipboard", dependencies: ["CofferCrypto", "CWayland", "CXCB"],
      swiftSettings: wrapsC, linkerSettings: selfContained),
    .executableTarget(
      name: "coffer-pictures",
      dependencies: [
        "CofferCleaning", "CofferWorker", "CExiv2", "CHeif", "CJXL", "CPixbuf", "CRaw", "CVips",
        "CZBar",
      ],
      swiftSettings: wrapsC,
      linkerSettings: selfContained),
    .executableTarget(
      name: "coffer-films", dependencies: ["CofferCleaning", "CofferWorker", "CFFmpeg"],
      swiftSettings: wrapsC,
      linkerSettings: selfContained),
    .executableTarget(
      name: "coffer-text", dependencies: ["CofferWorker", "CText"], swiftSettings: wrapsC,
      linkerSettings: selfContained),
    .executableTarget(
      name: "coffer-app", dependencies: ["CofferWeb"],
      swiftSettings: safe, linkerSettings: selfContained),
    .target(
      name: "CofferWeb",
      dependencies: ["CofferFront", "CofferServing"],
      swiftSettings: safe),
    .executableTarget(
      name: "coffer-phone", dependencies: ["CofferPhone"],
      swiftSettings: safe, linkerSettings: selfContained),
    // It faces the network, so it has neither the app's calls nor the flows.
    .target(
      name: "CofferPhone", dependencies: ["CofferServing", "CofferWorker"], swiftSettings: safe),

    // Session
    .target(
      name: "CofferFront", dependencies: ["CofferAgent", "CofferCertificates"], swiftSettings: safe),
    .target(
      name: "CofferServing", dependencies: ["CofferAgent", "CofferHTTP"], swiftSettings: safe),
    .target(name: "CofferAgent", dependencies: ["CofferKit"], swiftSettings: safe),

    // Library
    .target(
      name: "CofferKit", dependencies: ["CofferDevice", "CofferExchange", "CofferSync"],
      swiftSettings: safe),

    // Services
    .target(
      name: "CofferExchange", dependencies: ["CofferCodecs", "CofferCredentials", "CQREncode"],
      swiftSettings: safe),
    .target(name: "CofferSync", dependencies: ["CofferCatalog"], swiftSettings: safe),

    // Engine
    .target(name: "CofferCatalog", dependencies: ["CofferLedger"], swiftSettings: safe),
    .target(
      name: "CofferLedger", dependencies: ["CofferBlocks", "CofferModel"], swiftSettings: safe),
    .target(name: "CofferModel", dependencies: ["CofferMedia"], swiftSettings: safe),

    // Parts
    .target(name: "CofferBlocks", dependencies: ["CofferCrypto"], swiftSettings: safe),
    .target(
      name: "CofferCertificates", dependencies: ["CofferCrypto", "CofferModel", "CGnuTLS"],
      swiftSettings: wrapsC),
    .target(
      name: "CofferCodecs", dependencies: ["CofferCrypto", "CExpat", "CZip", "CZlib"],
      swiftSettings: wrapsC),
    .target(name: "CofferCleaning", swiftSettings: safe),
    .target(name: "CofferCommandLine", dependencies: ["CofferSystem"], swiftSettings: safe),
    .target(
      name: "CofferCredentials",
      dependencies: ["CofferCrypto", "CofferModel", "CCurl", "CPSL", "CZxcvbn"],
      swiftSettings: safe),
    .target(
      name: "CofferDevice",
      dependencies: ["CofferCrypto", "CofferModel", "CTSS", "CSecretService", "CSDBus", "CFIDO"],
      swiftSettings: wrapsC),
    .target(name: "CofferMedia", dependencies: ["CofferSystem"], swiftSettings: safe),
    .target(
      name: "CofferWorker", dependencies: ["CofferMedia", "CSandbox"], swiftSettings: wrapsC),
    .target(
      name: "CofferHTTP", dependencies: ["CofferSystem", "CMicroHTTPD"], swiftSettings: wrapsC),

    // Ground
    .target(
      name: "CofferCrypto",
      dependencies: ["CofferSystem", "CSodium", "COpenSSL", "CBotan", "CArgon2", "CGcrypt"],
      swiftSettings: wrapsC),
    .target(name: "CofferSystem", dependencies: ["CSystem", "CUTF8Proc"], swiftSettings: wrapsC),

    // C
    .target(name: "CLoader"),
    .target(name: "CArgon2", dependencies: ["CLoader"]),
    .target(name: "CGcrypt", dependencies: ["CLoader"]),
    .target(name: "CGnuTLS", dependencies: ["CLoader"]),
    .target(name: "COpenSSL", dependencies: ["CLoader"]),
    .target(name: "CQREncode", dependencies: ["CLoader"]),
    .target(name: "CZxcvbn", dependencies: ["CLoader"]),
    .target(name: "CBotan"),
    .target(name: "CSandbox"),
    .target(name: "CPSL"),
    .target(name: "CMicroHTTPD", linkerSettings: [.linkedLibrary("microhttpd")]),
    .target(name: "CSystem"),
    .target(name: "CSDBus"),
    .target(name: "CTSS"),
    .target(name: "CFIDO"),
    .target(name: "CSecretService", cSettings: [glibHeaders]),
    .target(
      name: "CVips", cSettings: [glibHeaders],
      linkerSettings: ["vips", "gobject-2.0", "glib-2.0"].map { .linkedLibrary($0) }),
    .target(name: "CExiv2", linkerSettings: [.linkedLibrary("exiv2")]),
    .target(name: "CHeif", linkerSettings: [.linkedLibrary("heif")]),
    .target(name: "CJXL", linkerSettings: [.linkedLibrary("jxl")]),
    .target(
      name: "CPixbuf", cSettings: [glibHeaders, .unsafeFlags(["-I/usr/include/gdk-pixbuf-2.0"])],
      linkerSettings: [.linkedLibrary("gdk_pixbuf-2.0")]),
    .target(name: "CRaw", linkerSettings: [.linkedLibrary("raw")]),
    .target(
      name: "CText",
      cSettings: [
        glibHeaders, .unsafeFlags(["-I/usr/include/poppler/glib", "-I/usr/include/cairo"]),
      ],
      linkerSettings: [
        "tesseract", "leptonica", "poppler-glib", "cairo", "gobject-2.0", "glib-2.0",
      ]
      .map { .linkedLibrary($0) }),
    .target(name: "CCurl"),
    .target(name: "CWayland", linkerSettings: [.linkedLibrary("wayland-client")]),
    .target(name: "CZip"),
    .systemLibrary(name: "CExpat", providers: [.apt(["libexpat1-dev"])]),
    .systemLibrary(name: "CFFmpeg", providers: [.apt(["libavfilter-dev"])]),
    .systemLibrary(name: "CSodium", providers: [.apt(["libsodium-dev"])]),
    .systemLibrary(name: "CUTF8Proc", providers: [.apt(["libutf8proc-dev"])]),
    .systemLibrary(name: "CXCB", providers: [.apt(["libxcb1-dev"])]),
    .systemLibrary(name: "CZlib", providers: [.apt(["zlib1g-dev"])]),
    .systemLibrary(name: "CZBar", providers: [.apt(["libzbar-dev"])]),

    // Benchmark
    .executableTarget(
      name: "bench-fill", dependencies: ["CofferKit"], path: "bench/Fill", swiftSettings: safe),
    .target(name: "CInode", path: "bench/CInode"),
    .executableTarget(
      name: "deniability", dependencies: ["CofferKitTestSupport", "CInode"],
      path: "bench/Deniability", swiftSettings: wrapsC),
    .executableTarget(
      name: "simulation", dependencies: ["CofferKitTestSupport", "CofferSync"],
      path: "bench/Simulation",
      swiftSettings: wrapsC),

    // Tests
    .target(
      name: "CofferTestSupport", dependencies: ["CofferSystem"], path: "Tests/Support",
      // Much of the tests' time goes to the simulated disk.
      swiftSettings: wrapsC + [.unsafeFlags(["-O"])]),
    .target(
      name: "CofferKitTestSupport", dependencies: ["CofferKit", "CofferTestSupport"],
      path: "Tests/KitSupport", swiftSettings: safe),
    // The example of docs/library.md. It sees only what an outside package does.
    .executableTarget(
      name: "example", dependencies: ["CofferKit"], path: "Tests/Example", packageAccess: false),
    .testTarget(name: "CofferAgentTests", dependencies: ["CofferAgent", "CofferKitTestSupport"]),
    .testTarget(name: "CofferBlocksTests", dependencies: ["CofferBlocks", "CofferTestSupport"]),
    .testTarget(name: "CofferBrowserTests", dependencies: ["CofferBrowser", "CofferTestSupport"]),
    .testTarget(name: "CofferCleaningTests", dependencies: ["CofferCleaning"]),
    .testTarget(name: "CofferClipboardTests", dependencies: ["CofferTestSupport"]),
    .testTarget(name: "CofferCommandLineTests", dependencies: ["CofferCommandLine"]),
    .testTarget(
      name: "CofferCredentialsTests", dependencies: ["CofferCredentials", "CofferTestSupport"]),
    .testTarget(name: "CofferCryptoTests", dependencies: ["CofferCrypto", "CofferTestSupport"]),
    .testTarget(
      name: "CofferExchangeTests", dependencies: ["CofferExchange", "CofferKitTestSupport"]),
    .testTarget(name: "CofferKitTests", dependencies: ["CofferKit", "CofferKitTestSupport"]),
    .testTarget(name: "CofferDeviceTests", dependencies: ["coffer", "CofferTestSupport"]),
    .testTarget(name: "WordingTests", dependencies: ["coffer", "CofferWeb"]),
    .testTarget(name: "CofferSyncTests", dependencies: ["CofferSync", "CofferKitTestSupport"]),
    .testTarget(name: "CofferSystemTests", dependencies: ["CofferSystem", "CofferTestSupport"]),
    .testTarget(name: "CofferTestSupportTests", dependencies: ["CofferTestSupport"]),
    .testTarget(name: "CofferWorkerTests", dependencies: ["CofferWorker", "CofferTestSupport"]),
    .testTarget(name: "DeniabilityTests", dependencies: ["deniability"]),
    .testTarget(name: "SimulationTests", dependencies: ["simulation"]),
    fuzz,
  ]
)

// SwiftPM compiles a module again only when one that it names has changed. A change further down
// would leave it stale, and calling the wrong functions, so each names all the modules below it.
func names(in target: Target) -> Set<String> {
  Set(
    target.dependencies.compactMap { if case .byNameItem(let name, _) = $0 { name } else { nil } })
}

func modules(below target: Target, among all: [Target]) -> Set<String> {
  let direct = all.filter { names(in: target).contains($0.name) }
  return direct.reduce(Set(direct.map(\.name))) { $0.union(modules(below: $1, among: all)) }
}

for target in package.targets {
  let indirect = modules(below: target, among: package.targets).subtracting(names(in: target))
  target.dependencies += indirect.filter { $0.hasPrefix("Coffer") }.sorted().map {
    .byName(name: $0)
  }
}

// Only `.ci/run` sets this, so that a newer library's warning never stops anyone else's build.
if Context.environment["COFFER_WARNINGS"] == "errors" {
  for target in package.targets where target.type != .system {
    target.swiftSettings = (target.swiftSettings ?? []) + [.treatAllWarnings(as: .error)]
    target.cSettings = (target.cSettings ?? []) + [.treatAllWarnings(as: .error)]
  }
}
