mod corpora;
mod kinds;
mod rewriter;
mod support;
