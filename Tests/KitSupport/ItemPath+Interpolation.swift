import CofferKit

/// The library does not offer this, because a slash in what is interpolated would make a folder.
extension ItemPath: ExpressibleByStringInterpolation {}
