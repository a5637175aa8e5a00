import CofferSystem

extension Outcome {
  /// With its failures named as the caller named `paths`, though those were made absolute.
  func asGiven(_ paths: [FilePath]) -> Outcome {
    guard !paths.contains(where: \.isAbsolute), let here = try? FilePath("_").absolute().parent
    else { return self }
    return relative(to: here)
  }
}
