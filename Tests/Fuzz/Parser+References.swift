import CofferFront

extension Parser {
  static let references = [
    Parser(
      "env-file", seeds: [Array("export A=coffer://a/b:c # d\nB=\"x\\n{{ coffer://e }}\"\n".utf8)]
    ) {
      _ = try EnvFile(parsing: $0)
    },
    Parser("template", seeds: [Array("a {{ coffer://b\\:c:d }} {{ e }} coffer://f\n".utf8)]) {
      _ = try Template(parsing: $0[...])
    },
  ]
}
