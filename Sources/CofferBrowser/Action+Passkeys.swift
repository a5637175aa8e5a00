import CofferAgent
import CofferCredentials
import CofferExchange
import CofferFront
import CofferKit
import CofferLedger
import CofferSystem

/// WebAuthn's options and results, in the JSON that the extension passes between page and host.
extension Action {
  static func register(_ body: JSON, by agent: BrowserClient) throws -> Reply {
    let (options, user) = (body["publicKey"], body["publicKey"]["user"])
    let request = PasskeyRequest(
      body, party: options["rp"]["id"], credentials: options["excludeCredentials"],
      verification: options["authenticatorSelection"]["userVerification"])
    let account = PasskeyAccount(
      handle: user["id"].base64Bytes ?? [], name: user["name"].text ?? "",
      displayName: user["displayName"].text ?? "", siteName: options["rp"]["name"].text ?? "",
      algorithms: options["pubKeyCredParams"].elements.map {
        $0["type"].text == "public-key" ? $0["alg"].int ?? 0 : 0
      })
    let folder = body["groupName"].text.flatMap { $0.isEmpty ? nil : ItemPath($0) }
    let extensions: JSON =
      options["extensions"]["credProps"].isTrue ? ["credProps": ["rk": true]] : [:]
    return try reply(by: agent, to: try agent.register(account, for: request, in: folder)) { made in
      credential(
        made.credentialID,
        [
          "clientDataJSON": made.clientData.json, "attestationObject": made.object.json,
          "authenticatorData": made.authenticatorData.json, "publicKey": made.publicKey.json,
          "publicKeyAlgorithm": .int(made.algorithm), "clientExtensionResults": extensions,
        ])
    }
  }

  static func signIn(_ body: JSON, by agent: BrowserClient) throws -> Reply {
    let options = body["publicKey"]
    let request = PasskeyRequest(
      body, party: options["rpId"], credentials: options["allowCredentials"],
      verification: options["userVerification"])
    return try reply(by: agent, to: try agent.signIn(for: request)) { signed in
      credential(
        signed.credentialID,
        [
          "clientDataJSON": signed.clientData.json, "signature": signed.signature.json,
          "authenticatorData": signed.authenticatorData.json,
          "userHandle": signed.userHandle.isEmpty ? .null : signed.userHandle.json,
        ])
    }
  }

  /// What the page is to learn goes inside a successful reply, be it an error.
  private static func reply<Value>(
    by agent: BrowserClient, to ask: @autoclosure () throws -> BrowserClient.Pending<Value>,
    describe: @escaping (Value) -> JSON
  ) throws -> Reply {
    func failure(_ error: any Error) throws -> JSON.Members {
      guard let code = passkeyCode(of: error) else { throw error }
      return [("response", ["errorCode": .int(code)])]
    }
    do {
      let pending = try ask()
      return .later {
        do { return try agent.outcome(of: pending).map { [("response", describe($0))] } } catch {
          return try failure(error)
        }
      }
    } catch { return .now(try failure(error)) }
  }

  private static func passkeyCode(of error: any Error) -> Int? {
    guard let refusal = error as? WebAuthnRefusal else {
      return error is CofferError ? 31 : error as? BrowserRefusal == .denied ? 22 : nil
    }
    return switch refusal {
    case .noPasskey: 15
    case .excluded: 21
    case .insecureOrigin: 25
    case .notADomain: 27
    case .wrongRelyingParty: 28
    case .noAlgorithm: 29
    case .badChallenge: 32
    case .badUserHandle: 33
    }
  }

  private static func credential(_ id: [UInt8], _ response: JSON) -> JSON {
    [
      "id": id.json, "rawId": id.json, "type": "public-key", "authenticatorAttachment": "platform",
      "response": response,
    ]
  }
}

extension PasskeyRequest {
  fileprivate init(_ body: JSON, party: JSON, credentials: JSON, verification: JSON) {
    let levels: [String?: Verification] = ["required": .required, "discouraged": .discouraged]
    // The extension fetches the list of `rp.id`, even for a sign-in, whose relying party is `rpId`.
    // A page that named its own domain there must not vouch for itself.
    let named = body["publicKey"]["rp"]
    let isPartysList = named.isNull || named["id"].text == party.text
    self.init(
      origin: body["origin"].text ?? "", relyingParty: party.text,
      relatedOrigins: isPartysList ? body["relatedOrigins"].texts : [],
      challenge: body["publicKey"]["challenge"].base64Bytes ?? [],
      // One that cannot be read stays in the list, since an empty list allows every passkey.
      credentials: credentials.elements.map { $0["id"].base64Bytes ?? [] },
      verification: levels[verification.text] ?? .preferred)
  }
}

extension [UInt8] {
  fileprivate var json: JSON { .string(base64URL) }
}
