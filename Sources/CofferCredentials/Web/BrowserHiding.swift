/// The field by which a login says that browsers get neither its password nor its passkey.
package enum BrowserHiding {
  package static let field = "Hidden from browsers"
}
