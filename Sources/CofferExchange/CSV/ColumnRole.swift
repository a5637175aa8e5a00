import CofferModel
import CofferSystem

/// What a column of a table, or a value with a label, is for.
enum ColumnRole: String, CaseIterable {
  case title, username, password, url, notes, otp, folder, tags, favorite, type, created, modified

  /// Each with its headings as slugs, the surest first.
  static let ranked = allCases.map { ($0, words($0.headings).map(\.slug)) }
  private static let byHeading = Dictionary(
    ranked.flatMap { role, list in list.map { ($0, role) } }
  ) { _, later in later }

  /// The one that a heading or a label stands for.
  init?(slug: String) {
    guard let role = Self.byHeading[slug] else { return nil }
    self = role
  }

  /// The one that a person means who maps a column to `field`. Nil for a custom field.
  init?(mapped field: String) {
    let others: [String: ColumnRole] = [
      "name": .title, "user": .username, "login": .username, "pass": .password, "website": .url,
      "note": .notes, "totp": .otp, "group": .folder, "tag": .tags, "favourite": .favorite,
    ]
    guard let role = Self(rawValue: field.slug) ?? others[field.slug] else { return nil }
    self = role
  }

  /// What programs and people call it, in English and then in other languages.
  private var headings: String {
    switch self {
    case .title:
      """
      title itemname name displayname entryname servicename secretname passwordname recordname
      accountname account entry service label sitename site nickname application app
      titel titre nom título titulo nombre titolo nome naam namn navn nimi otsikko nazwa tytuł název
      név başlık bezeichnung eintrag dienst konto intitulé compte servicio cuenta serviço conta
      название имязаписи заголовок назва 标题 名称 標題 名稱 タイトル 名前 제목 이름
      """
    case .username:
      """
      username loginusername loginname login user userid loginid usernamevalue
      benutzername benutzer anmeldename nutzername identifiant utilisateur nomdutilisateur usuario
      nombredeusuario usuário nomedeusuário utilizador nomeutente utente gebruikersnaam gebruiker
      användarnamn brugernavn brukernavn käyttäjätunnus użytkownik nazwaużytkownika uživatel
      uživatelskéjméno felhasználónév kullanıcıadı логин имяпользователя пользователь логін
      用户名 账号 帳號 使用者名稱 ユーザー名 사용자이름 아이디
      email emailaddress emailadresse courriel correo account
      """
    case .password:
      """
      password loginpassword passwordtext currentpassword passwordvalue pass passwd pwd pw
      passwort kennwort motdepasse mdp contraseña contrasena senha palavrapasse wachtwoord lösenord
      adgangskode kodeord passord salasana hasło haslo heslo jelszó şifre parola parolă пароль
      密码 密碼 パスワード 비밀번호 암호
      """
    case .url:
      """
      url loginuri loginurl loginurls urls uri website websiteurl websiteaddress webaddress siteurl
      serviceurl secreturl passwordurl originurl webpage weblink link domain hostname host site
      webseite internetseite internetadresse webadresse siteweb adresseweb lien sitioweb páginaweb
      enlace sitoweb sito webbplats websted nettsted verkkosivu strona stronawww weboldal websitesi
      сайт вебсайт ссылка 网址 网站 網址 網站 ウェブサイト 웹사이트
      """
    case .notes:
      """
      notes note extra comments comment notesplain memo additionalinfo sharednotes remarks description
      notizen notiz kommentar kommentare bemerkung bemerkungen anmerkungen remarques commentaire
      commentaires notas nota comentarios observações notities opmerkingen anteckningar noter notater
      notatki uwagi poznámky poznámka notlar заметки примечание примечания комментарий нотатки
      备注 備註 メモ 메모
      """
    case .otp:
      """
      otp totp logintotp otpauth otpurl otpuri totpuri otpsecret totpsecret totpkey totpseed
      onetimepassword onetimecode 2fa 2fasecret 2fakey twofasecret twofactorsecret mfasecret
      2faseed otpseed
      authenticatorkey onetimepasswort einmalpasswort einmalcode
      """
    case .folder:
      """
      folder foldername folderpath grouping group category vault collections chambername
      ordner gruppe kategorie dossier groupe catégorie carpeta grupo categoría pasta categoria cartella
      gruppo groep categorie mapp mappe kansio kategoria složka папка группа категория
      文件夹 分组 フォルダ 폴더
      """
    case .tags: "tags tag labels datatags schlagwörter étiquettes etiquetas теги метки"
    case .favorite: "favorite favourite fav favorit favori favorito"
    case .type: "entrytype itemtype modeltype idtype type"
    case .created: "created createtime timecreated createdat creationtime createddate createdtime"
    case .modified:
      """
      modified lastmodified modifytime timepasswordchanged updatedat modifieddate recordmodifiedtime
      """
    }
  }
}
