//! From text to the model's tokens.

mod unigram;

use std::borrow::Cow;
use std::path::Path;

use tokenizers::EncodeOptions;

use self::unigram::Unigram;
use crate::Error;
use crate::config::ModelConfig;

pub(crate) struct Tokenizer {
    /// If there is a `unigram`, this has no vocabulary, and only normalises.
    library: tokenizers::Tokenizer,
    unigram: Option<Unigram>,
    lower_case: bool,
    /// The special tokens before and after a sentence.
    pub borders: [u32; 2],
}

impl Tokenizer {
    pub fn load(path: &Path, config: &ModelConfig) -> Result<Self, Error> {
        let load = || -> tokenizers::Result<Self> {
            let json = std::fs::read_to_string(path)?;
            let (unigram, rest) = Unigram::take_from(&json).unzip();
            let library = tokenizers::from_str(&rest.unwrap_or(json))?;
            let &[first, last] = encode(&library, "")?.ids() else {
                return Err("it does not put a sentence between two special tokens, as BERT needs".into());
            };
            let ids = library.get_vocab(true).map(|(_, id)| id).chain([first, last]);
            if ids.chain(unigram.as_ref().map(Unigram::last_id)).any(|id| id as usize >= config.network.vocab_size) {
                return Err("it has more tokens than the network".into());
            }
            Ok(Self { library, unigram, lower_case: config.lower_case, borders: [first, last] })
        };
        load().map_err(|cause| Error::unreadable(path, cause))
    }

    /// The tokens of `text`, without the two special ones.
    pub fn tokens(&self, text: &str) -> Result<Vec<u32>, Error> {
        let text = text.trim();
        let text = if self.lower_case { Cow::from(text.to_lowercase()) } else { Cow::from(text) };
        let tokens = match &self.unigram {
            Some(unigram) => tokenizers::pipeline::normalize_all(self.library.get_normalizers(), &text)
                .map(|text| unigram.tokens(&text)),
            None => encode(&self.library, &text).map(|encoding| encoding.ids()[1..encoding.len() - 1].to_vec()),
        };
        tokens.map_err(|cause| Error::Tokenizer { cause: cause.to_string() })
    }
}

fn encode(library: &tokenizers::Tokenizer, text: &str) -> tokenizers::Result<tokenizers::Encoding> {
    let options = EncodeOptions::default().without_padding().without_truncation();
    Ok(library.encode(text, &options).wait()?.remove(0))
}
