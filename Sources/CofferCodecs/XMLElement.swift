internal import CExpat

/// An element of an XML document, read by expat.
package struct XMLElement {
  /// Sees each element as it ends, with the name of its parent, and says whether to keep it.
  package typealias Sieve = (inout XMLElement, _ parent: String) throws -> Bool

  package let name: String
  /// Empty if it has children.
  package var text = ""
  package fileprivate(set) var children: [XMLElement] = []
  fileprivate var attributes: [(name: String, value: String)] = []

  /// Reads UTF-8, whatever the document declares. A document type is refused, so no entity is ever
  /// expanded or fetched.
  package static func parse(_ text: ArraySlice<UInt8>, keeping sieve: Sieve = { _, _ in true })
    throws -> XMLElement
  {
    try withoutActuallyEscaping(sieve) { try TreeBuilder($0).read(text.drop { $0 <= 32 }) }
  }

  /// The first child of that name, or else an empty element.
  package subscript(name: String) -> XMLElement {
    children.first { $0.name == name } ?? XMLElement(name: "")
  }

  package func all(_ name: String) -> [XMLElement] { children.filter { $0.name == name } }

  package func attribute(_ name: String) -> String? { attributes.first { $0.name == name }?.value }

  package var isEmpty: Bool { text.isEmpty && children.isEmpty && attributes.isEmpty }
}

private final class TreeBuilder {
  private static let depthLimit = 512
  private static let elementLimit = 100_000_000

  private let parser = XML_ParserCreate("UTF-8")
  private let sieve: XMLElement.Sieve
  /// The document, and the elements that have begun and not ended.
  private var open = [XMLElement(name: "")]
  private var text: [UInt8] = []
  private var (count, isInLeaf) = (0, false)
  private var failure: (any Error)?

  init(_ sieve: @escaping XMLElement.Sieve) { self.sieve = sieve }

  deinit { XML_ParserFree(parser) }

  func read(_ document: ArraySlice<UInt8>) throws -> XMLElement {
    XML_SetUserData(parser, Unmanaged.passUnretained(self).toOpaque())
    XML_SetElementHandler(
      parser, { context, name, attributes in builder(context)?.begin(name, attributes) },
      { context, _ in builder(context)?.end() })
    XML_SetCharacterDataHandler(parser) { context, start, count in
      builder(context)?.text.append(
        contentsOf: UnsafeRawBufferPointer(start: start, count: Int(count)))
    }
    XML_SetStartDoctypeDeclHandler(parser) { context, _, _, _, _ in
      builder(context)?.refuse("Its XML has a DOCTYPE, which could pull in other files. Remove it.")
    }
    var rest = document
    repeat {
      // Parts are large, because expat scans a token that a part cuts off all over again.
      let part = rest.prefix(64 << 20)
      rest = rest.dropFirst(part.count)
      let status = part.withUnsafeBytes {
        let start = $0.baseAddress?.assumingMemoryBound(to: CChar.self)
        return XML_Parse(parser, start, Int32($0.count), rest.isEmpty ? 1 : 0)
      }
      guard status == XML_STATUS_OK else { throw failure ?? flaw }
    } while !rest.isEmpty
    return open[0].children.first ?? open[0]
  }

  private var flaw: CodecError {
    let cause = String(cString: XML_ErrorString(XML_GetErrorCode(parser)))
    return .damaged("Its XML is damaged or cut short in line \(coffer_xml_line(parser)): \(cause).")
  }

  private func begin(
    _ name: UnsafePointer<CChar>?, _ attributes: UnsafeMutablePointer<UnsafePointer<CChar>?>?
  ) {
    count += 1
    guard let name, open.count <= Self.depthLimit, count <= Self.elementLimit else {
      return refuse(
        "XML may be nested at most \(Self.depthLimit) deep and hold at most \(Self.elementLimit) elements. Check that this is an export."
      )
    }
    var (element, pair) = (XMLElement(name: String(cString: name)), attributes)
    while let key = pair?[0], let value = pair?[1] {
      element.attributes.append((String(cString: key), String(cString: value)))
      pair = pair?.advanced(by: 2)
    }
    open.append(element)
    text.removeAll(keepingCapacity: true)
    isInLeaf = true
  }

  private func end() {
    var element = open.removeLast()
    if isInLeaf { element.text = String(decoding: text, as: UTF8.self) }
    isInLeaf = false
    do {
      let parent = open.count - 1
      if try sieve(&element, open[parent].name) { open[parent].children.append(element) }
    } catch { stop(error) }
  }

  private func refuse(_ message: String) { stop(CodecError.refused(message)) }

  private func stop(_ error: any Error) {
    failure = error
    // Expat may call a handler or two more, and they then find no builder.
    XML_SetUserData(parser, nil)
    XML_StopParser(parser, 0)
  }
}

private func builder(_ context: UnsafeMutableRawPointer?) -> TreeBuilder? {
  context.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
}
