//! Seeded variants of the examples, so that a trained model cannot lean on how any one corpus was built.
//!
//! A variant gets one [`Treatment`], and then changes of surface. All added text comes from the example's own fold.

mod example;
mod generator;
mod lists;
mod many_cases;
mod one_case;
mod quotations;
mod surface;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub use self::example::{Example, PlantedCase};
use self::generator::Generator;

/// A corpus gets about this many variants, but between [`LEAST_PER_PAIR`] and [`MOST_PER_PAIR`] for each of its pairs.
const VARIANTS: f64 = 520.0;
const MOST_PER_PAIR: f64 = 8.0;
const LEAST_PER_PAIR: f64 = 0.55;
/// Summaries are few and the hardest to delimit, so each gets at least this many.
const PER_SUMMARY: f64 = 3.0;
/// A variant of a long pair keeps this many bytes on either side of one case, which keeps training quick.
const MARGIN: usize = 15_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Treatment {
    /// Only the surface changes.
    SurfaceOnly,
    /// Unrelated text is put before and after the source.
    Padded,
    /// One case is dropped anywhere into unrelated texts, even inside a word.
    Transplanted,
    /// The same is done with a new case: some of the sentences of a stretch of the source, perhaps reworded.
    Abridged,
    /// An essay on a stretch of the source is spliced into unrelated text. Only some of its sentences are reused, or none.
    Essay,
    /// Little or nothing is left but one case.
    Cropped,
    /// Both texts are a few sentences from different parts of the source. Some also get one passage in common.
    Excerpted,
    /// Many passages of the source are put in any order, some reworded and some repeated.
    Scattered,
    /// The same is done among text that is cut off the source, and so is honest but on its subject.
    Blended,
    /// Copies of a dozen or two words are put anywhere.
    Quoted,
    /// The same is done between two long texts.
    QuotedInBooks,
    /// One such copy is put in several times.
    Refrain,
    /// Successive lines of the source are each followed by other text.
    LineByLine,
    /// A copy is shown as subtitles that repeat each line.
    Captions,
    /// A copy of a few paragraphs is made, and its letters are misread.
    Misread,
    /// Pages of the source are copied, and then shuffled, reworded or abridged.
    Long,
    /// Neighbouring paragraphs are copied in another order.
    Swapped,
    /// Both texts get a table of numbers or a reference list.
    Listed,
}

/// The treatments, and how often each is chosen, for a clean pair, for a summary and for any other case.
#[rustfmt::skip]
const TREATMENTS: [(Treatment, [u32; 3]); 18] = [
    (Treatment::SurfaceOnly,   [8, 4, 8]),
    (Treatment::Padded,        [4, 14, 4]),
    (Treatment::Transplanted,  [0, 4, 8]),
    (Treatment::Abridged,      [0, 0, 4]),
    (Treatment::Essay,         [4, 0, 7]),
    (Treatment::Cropped,       [6, 0, 4]),
    (Treatment::Excerpted,     [5, 0, 3]),
    (Treatment::Scattered,     [0, 0, 4]),
    (Treatment::Blended,       [5, 0, 6]),
    (Treatment::Quoted,        [4, 0, 4]),
    (Treatment::QuotedInBooks, [3, 0, 1]),
    (Treatment::Refrain,       [0, 0, 2]),
    (Treatment::LineByLine,    [0, 0, 1]),
    (Treatment::Captions,      [0, 0, 1]),
    (Treatment::Misread,       [2, 0, 2]),
    (Treatment::Long,          [1, 0, 4]),
    (Treatment::Swapped,       [0, 0, 2]),
    (Treatment::Listed,        [5, 0, 2]),
];

/// The variants of one of the corpora.
pub fn of_corpus(corpora: &[Vec<Example>], corpus: usize, seed: u64) -> Vec<Example> {
    let examples = &corpora[corpus];
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(u64::MAX - corpus as u64);
    let mut generator = Generator { corpora, corpus, random };
    let per_pair = (VARIANTS / examples.len() as f64).clamp(LEAST_PER_PAIR, MOST_PER_PAIR);
    let mut variants = Vec::new();
    for example in examples {
        let count = if example.is_summary() { per_pair.max(PER_SUMMARY) } else { per_pair };
        for _ in 0..(count + generator.random.random::<f64>()) as usize {
            variants.push(vary(&mut generator, example.clone()));
        }
    }
    // A corpus that lists only its true pairs shows no unrelated ones, which are most of what a search sends.
    if examples.iter().all(|example| !example.susp.spans.is_empty()) {
        variants.extend(examples.iter().filter_map(|example| generator.mismatch(example)));
    }
    variants
}

fn vary(generator: &mut Generator, mut example: Example) -> Example {
    let (susp, src) = match example.cases().choose(&mut generator.random) {
        Some(case) => (case.susp.start, case.src.start),
        None => (0, 0),
    };
    let whole_source = example.src.text.clone();
    example.crop(susp.saturating_sub(MARGIN)..susp + MARGIN, src.saturating_sub(MARGIN)..src + MARGIN);
    let mut cases = example.cases();
    cases.retain(|case| case.susp.len().min(case.src.len()) > 100);
    let case = cases.choose(&mut generator.random).copied();
    let kind = case.map_or(0, |_| if example.is_summary() { 1 } else { 2 });
    let (treatment, _) =
        *TREATMENTS.choose_weighted(&mut generator.random, |(_, odds)| odds[kind]).expect("some odds are not 0");
    match (treatment, case) {
        (Treatment::Padded, _) => generator.pad(&mut example),
        (Treatment::Transplanted, Some(case)) => generator.transplant(&mut example, case),
        (Treatment::Abridged, _) => generator.abridge(&mut example),
        (Treatment::Essay, _) => generator.essay(&mut example),
        (Treatment::Cropped, _) => generator.crop(&mut example, case),
        (Treatment::Excerpted, _) => generator.excerpt(&mut example),
        (Treatment::Scattered, _) => generator.scatter(&mut example, None),
        (Treatment::Blended, _) => generator.blend(&mut example),
        (Treatment::Quoted, _) => generator.quote(&mut example),
        (Treatment::QuotedInBooks, _) => generator.quote_in_books(&mut example, &whole_source),
        (Treatment::Refrain, _) => generator.repeat_refrain(&mut example),
        (Treatment::LineByLine, _) => generator.quote_line_by_line(&mut example),
        (Treatment::Captions, _) => generator.roll_captions(&mut example),
        (Treatment::Misread, _) => generator.copy(&mut example),
        (Treatment::Long, _) => generator.copy_pages(&mut example),
        (Treatment::Swapped, _) => generator.swap(&mut example),
        (Treatment::Listed, _) => generator.add_lists(&mut example),
        (Treatment::SurfaceOnly | Treatment::Transplanted, _) => {}
    }
    let damage = match treatment {
        Treatment::Misread => 1.0,
        Treatment::Long => 0.25,
        _ if case.is_none() && example.susp.spans.is_empty() => 0.15,
        _ => 0.0,
    };
    generator.change_surface(&mut example, damage);
    example
}
