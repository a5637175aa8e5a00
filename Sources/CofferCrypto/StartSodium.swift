internal import CSodium

private let isSodiumStarted = sodium_init() >= 0

/// Sets libsodium up, once. Its allocator, its randomness and its test of the processor need that.
func startSodium() { precondition(isSodiumStarted, "libsodium did not start") }
