/// The first 64 bits of BLAKE3, in hex. Stored files hold these, so the function must never change.
pub fn short_hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..16].to_owned()
}
