//! Spells a word of any script in small ASCII letters, so that neither the script nor look-alike letters hide a copy.

use any_ascii::any_ascii_char;
use rustc_hash::FxHashMap;
use unicode_security::skeleton;

/// The alphabets whose letters are passed off for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Alphabet {
    Latin,
    Greek,
    Cyrillic,
    Other,
}

/// Spells the words of one text in order.
///
/// The Cyrillic `с` is an `s` in a Russian word and a `c` in an English one. So each word is first given to an alphabet,
/// by a letter that has no look-alike or else by the word before it.
#[derive(Default)]
pub(crate) struct Speller {
    previous: Option<Alphabet>,
    /// Unicode's list of confusables is slow to search.
    latin_twins: FxHashMap<char, Option<char>>,
    letters: Vec<char>,
}

impl Speller {
    /// Replaces the word that starts at `start` and ends `spellings`. Its ASCII letters are small already.
    #[inline]
    pub fn respell(&mut self, spellings: &mut String, start: usize) {
        if !spellings[start..].is_ascii() {
            self.transliterate_word(spellings, start);
        } else if spellings[start..].starts_with(|c: char| !c.is_ascii_digit()) {
            self.previous = Some(Alphabet::Latin);
        }
    }

    fn transliterate_word(&mut self, spellings: &mut String, start: usize) {
        let mut letters = std::mem::take(&mut self.letters);
        letters.clear();
        letters.extend(spellings.drain(start..));
        let own = self.alphabet_of(&letters);
        self.previous = Some(own);
        for (at, &letter) in letters.iter().enumerate() {
            let disguised = self.disguised(own, letter);
            let kept = transliterate(disguised.unwrap_or(letter)).chars().filter(|c| !matches!(c, '\'' | '-' | ' '));
            spellings.extend(kept.map(|c| c.to_ascii_lowercase()));
            if has_inherent_vowel(letter, &letters[at + 1..]) {
                spellings.push('a');
            }
        }
        if spellings.len() == start {
            spellings.push('a');
        }
        self.letters = letters;
    }

    /// Appends a word in its own alphabet and case.
    pub fn push_undisguised(&mut self, word: &[char], text: &mut String) {
        let letters = Vec::from_iter(word.iter().map(char::to_ascii_lowercase));
        let own = self.alphabet_of(&letters);
        self.previous = Some(own);
        for (&written, letter) in word.iter().zip(letters) {
            match self.disguised(own, letter) {
                Some(meant) if written.is_uppercase() => text.extend(meant.to_uppercase()),
                meant => text.push(meant.unwrap_or(written)),
            }
        }
    }

    /// The small letter of a word's `own` alphabet that a letter of another is passed off for.
    fn disguised(&mut self, own: Alphabet, letter: char) -> Option<char> {
        match own {
            _ if alphabet(letter) == own => None,
            Alphabet::Latin => self.latin_twin(letter),
            _ => twin_in(own, letter),
        }
    }

    fn alphabet_of(&mut self, letters: &[char]) -> Alphabet {
        let mut foreign = letters.iter().copied().filter(|&c| alphabet(c) != Alphabet::Latin);
        let Some(first) = foreign.clone().next() else { return Alphabet::Latin };
        if let Some(unmistakable) = foreign.find(|&c| self.latin_twin(c).is_none()) {
            return alphabet(unmistakable);
        }
        let own = alphabet(first);
        let mut latin = letters.iter().filter(|c| c.is_ascii_alphabetic());
        let is_own = match self.previous {
            None => latin.next().is_none(),
            Some(previous) => previous != Alphabet::Latin && latin.all(|&c| twin_in(own, c).is_some()),
        };
        if is_own { own } else { Alphabet::Latin }
    }

    /// The ASCII letter that Unicode's list of confusables (UTS 39) gives for `c`.
    fn latin_twin(&mut self, c: char) -> Option<char> {
        *self.latin_twins.entry(c).or_insert_with(|| match Vec::from_iter(skeleton(c.encode_utf8(&mut [0; 4])))[..] {
            // The list gives a small L for everything that looks like a capital I.
            ['l'] if c.is_uppercase() => Some('i'),
            [twin] if twin.is_ascii_alphabetic() => Some(twin.to_ascii_lowercase()),
            _ => None,
        })
    }
}

fn alphabet(c: char) -> Alphabet {
    match c {
        ..'\u{370}' => Alphabet::Latin,
        '\u{370}'..'\u{400}' => Alphabet::Greek,
        '\u{400}'..'\u{530}' => Alphabet::Cyrillic,
        _ => Alphabet::Other,
    }
}

/// The letter of `alphabet` that a Latin letter looks like, in either case.
fn twin_in(alphabet: Alphabet, latin: char) -> Option<char> {
    let (latin_letters, twins) = match alphabet {
        Alphabet::Cyrillic => ("abcehijkmoptxy", "авсеніјкмортху"),
        Alphabet::Greek => ("abehikmnoptvxyz", "αβεηικμνορτνχυζ"),
        _ => return None,
    };
    twins.chars().nth(latin_letters.find(latin)?)
}

fn transliterate(c: char) -> &'static str {
    match c {
        // Languages that are written in both Cyrillic and Latin use ž, č, š, c and h, where English would use two letters.
        'ж' | 'Ж' => "z",
        'ч' | 'Ч' | 'ц' | 'Ц' | 'ћ' | 'Ћ' => "c",
        'ш' | 'Ш' => "s",
        'х' | 'Х' => "h",
        'ђ' | 'Ђ' => "d",
        // Arabic writers use the dotless and the dotted yeh for each other.
        'ى' => "y",
        _ => any_ascii_char(c),
    }
}

/// Devanagari and the eight scripts after it in Unicode, whose blocks have one layout.
pub(crate) fn is_brahmic(c: char) -> bool {
    ('\u{900}'..'\u{d80}').contains(&c)
}

/// A Brahmic consonant is read with an `a`, unless a vowel sign or a virama follows it.
fn has_inherent_vowel(letter: char, following: &[char]) -> bool {
    const NUKTA: u32 = 0x3c;
    let place = |c: &char| is_brahmic(*c).then(|| u32::from(*c) % 0x80);
    let next = || following.iter().map(place).find(|&place| place != Some(NUKTA)).flatten();
    matches!(place(&letter), Some(0x15..=0x39)) && !matches!(next(), Some(0x3e..=0x4d))
}

/// A spelling's first five letters, which joins inflected forms in most languages. English endings are removed first.
pub fn stem(spelling: &str) -> &str {
    let endings = ["ing", "ies", "ied", "ed", "es", "s", "e", "y"];
    let root = endings.iter().filter_map(|ending| spelling.strip_suffix(ending)).find(|root| root.len() >= 3);
    let root = root.unwrap_or(spelling);
    &root[..root.floor_char_boundary(5)]
}
