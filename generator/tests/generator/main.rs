mod kinds;
mod rewriter;
mod support;
