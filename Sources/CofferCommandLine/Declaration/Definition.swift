/// A term and its meaning: a row of help, or a tagged paragraph of the manual.
struct Definition {
  let term: String
  let meaning: String
}
