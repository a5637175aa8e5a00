import CofferDevice

extension Store {
  /// To be called before something is made to fade.
  ///
  /// - Returns: What the person has to agree to, if nothing will destroy its key on time.
  package func startFadeTimer() -> Message? { FadeTimer(environment.device, files: files).start() }
}
