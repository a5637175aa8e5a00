import CofferModel

/// Telling what a field holds from what it is called.
extension FieldKind {
  private static let byLabel: [String: FieldKind] = inverted([
    .text: """
    name fullname firstname middlename lastname nickname title gender sex nationality birthplace
    placeofbirth company organization department jobtitle occupation address streetaddress floor
    city county state stateorprovince zip zipcode postcode postalcode ziporpostalcode country
    countryorregion bank bankname issuingbank branch branchaddress accounttype sortcode branchcode
    swiftcode issuer issuingcountry issuingstate issuingauthority hostname host server port ssid
    networkname publisher version kind security branchnumber passporttype othertype xhandle linkedin
    reddit facebook instagram yahoo formofaddress placeofissue emailtype databasetype connectiontype
    timezone addressrecipient addressbuilding addressapartment addressfloor billingaddress
    """,
    .email: "email emailaddress recoveryemail backupemail supportemail workemail",
    .phone: """
    phone phonenumber telephone mobile mobilephone homephone workphone eveningphone fax branchphone
    phonelocal phonetollfree phoneintl supportphone recoveryphone secondphonenumber workphonenumber
    defaultphone
    """,
    .url: "website homepage personalwebsite",
    .date: """
    birthday birthdate dateofbirth expires expiry expirydate expirationdate issuedate issueddate
    startdate validfrom purchasedate
    """,
  ])
  private static let secretWords = Set(
    words(
      """
      password passwords passwd pass pw passphrase passcode pin puk tan secret token key keys code
      codes cvv cvc seed mnemonic phrase recovery backup answer security ssn otp totp
      """))

  /// As in `apikey` and `oldpin`.
  private static let secretEndings = words("password passwort pin secret token key code")

  /// Nil unless a field of that name is plainly no secret.
  init?(called label: String) {
    guard let kind = Self.byLabel[label.slug] else { return nil }
    self = kind
  }

  /// The kind of a field that another program shows as plain text. People type secrets into those
  /// too, so one that has no name, or whose name or value speaks of a secret, is a secret here.
  init(shown label: String, _ value: String) {
    let named = label.spaced.lowercased().split { !$0.isLetter }
    let isSecret =
      label.trimmed.isEmpty
      || named.contains {
        Self.secretWords.contains(String($0)) || Self.secretEndings.contains(where: $0.hasSuffix)
      }
      || value.hasPrefix("otpauth://") || value.hasPrefix("-----BEGIN")
    self = FieldKind(called: label) ?? (isSecret ? .secret : .text)
  }
}

/// For each word of the lists, the key of the list that has it.
func inverted<Key>(_ lists: KeyValuePairs<Key, String>) -> [String: Key] {
  Dictionary(uniqueKeysWithValues: lists.flatMap { key, list in words(list).map { ($0, key) } })
}

func words(_ list: String) -> [String] {
  list.split { $0 == " " || $0 == "\n" }.map(String.init)
}

extension String {
  /// Its letters and digits, in lower case, so that `Login Name` and `login_name` are the same.
  var slug: String { lowercased().filter { $0.isLetter || $0.isNumber } }

  /// `date of birth` for `dateOfBirth` or `date_of_birth`.
  var spaced: String {
    zip(" " + self, self).map { before, next in
      next == "_"
        ? " " : before.isLowercase && next.isUppercase ? " \(next.lowercased())" : "\(next)"
    }.joined()
  }
}
