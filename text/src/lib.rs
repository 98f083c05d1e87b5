//! A text as words, sentences and paragraphs, for the project's own methods, the search, the generator and the trainer.
//!
//! Every word has a *spelling* in small ASCII letters and digits, which is the same whatever its case, accents or
//! script. Positions always refer to the text as it was given.
//!
//! ```
//! let document = plagbench_text::Document::new("<p>Ђаци читају новине. Đaci ČITAJU novine.</p>");
//! let spellings: Vec<&str> = document.words.spellings().collect();
//! assert_eq!(spellings[..3], spellings[3..]);
//! ```

mod characters;
mod document;
mod line_spacing;
mod markup;
mod readable;
mod segments;
mod span;
mod spelling;
mod stop_words;
mod words;

pub use characters::Stop;
pub use document::Document;
pub use readable::readable;
pub use segments::Segments;
pub use span::{ByteSpan, CharSpan, Text};
pub use spelling::stem;
pub use stop_words::is_stop_word;
pub use words::{Gap, Word, Words};
