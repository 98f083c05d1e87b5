//! How far two sequences of letters or words agree.

/// Whole blocks are compared first, which is many times faster on long copies.
pub fn common_prefix<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    const BLOCK: usize = 64;
    let whole =
        BLOCK * std::iter::zip(a.chunks_exact(BLOCK), b.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count();
    whole + std::iter::zip(&a[whole..], &b[whole..]).take_while(|(a, b)| a == b).count()
}
