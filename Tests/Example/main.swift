import CofferKit

// A store, and a login with a one-time code.
let password = Password("correct horse battery staple")
let laptop = try Store(path: "secrets").create(password: password)
print("Write these down:", laptop.secretKey.words.joined(separator: " "))

try laptop.add(
  "Work/GitHub", [.username("ann"), .secret("hunter2"), .addURL("https://github.com")])
try laptop.edit("Work/GitHub", [.field("otp", "JBSWY3DPEHPK3PXP")])
print(String(decoding: try laptop.value(in: "Work/GitHub"), as: UTF8.self))
print("Code:", try laptop.code(of: "Work/GitHub").text)

// A folder with a password of its own.
try laptop.add("Private/Diary", type: .note, [.secret("Dear diary")])
try laptop.protect(folder: "Private", with: Password("another long password"))

// A second store joins through a folder. Both change one field, and settle the conflict.
try laptop.addRemote("remote", password: password)
for problem in try laptop.sync().flatMap(\.problems) { print(problem) }
let desktop = try Store(path: "joined")
  .join("remote", password: password, secretKey: laptop.secretKey).vault
try desktop.edit("Work/GitHub", [.username("anna")])
try laptop.edit("Work/GitHub", [.username("annie")])
for vault in [desktop, laptop] {
  for problem in try vault.sync().flatMap(\.problems) { print(problem) }
}
for conflict in try laptop.conflicts() {
  print("Conflict:", conflict.item.path, conflict.field)
  try laptop.resolve(conflict.item.path, field: conflict.field, choice: 1)
}

// Back to the first revision.
print("Revisions:", try laptop.history(of: "Work/GitHub").count)
try laptop.restore(revision: 1, of: "Work/GitHub")

// An archive, and a store that is made from it.
try laptop.backUp(to: "vault.coffer")
let rescued = try Store(path: "restored")
let restoration = try rescued.restore(
  archive: "vault.coffer", vaultPassword: password, secretKey: laptop.secretKey)
for failure in restoration.failures { print(failure) }
let copy = try rescued.unlock(with: password)
try copy.unlock(folder: "Private", with: Password("another long password"))

// Out to KeePass, and in again.
let key = Password("the file's password")
print("Exported:", try copy.export(to: "vault.kdbx", format: "kdbx", password: key).count)
print("Imported:", try copy.importFile("vault.kdbx", into: "Again", password: key).imported)
